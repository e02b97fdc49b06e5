#include "bench/peaks.h"

#include <algorithm>

#include "bench/probes.h"
#include "bench/timer.h"
#include "kernels/conv/conv.h"
#include "kernels/core/recorder.h"
#include "kernels/gemm/gemm.h"
#include "kernels/layout/layout.h"

namespace inkmend::bench {

Peaks measure_peaks(Device& device) {
  constexpr double kSeconds = 0.1;
  const bool gpu = device.kind() == DeviceKind::Cuda;
  const Timer timer(device, false);
  const auto rate = [&](const auto& op, int64_t Cost::*amount) {
    Recorder recorder(device);
    recorder.run(op);
    return 1000 * static_cast<double>(op.cost().*amount) / timer.launches(recorder.take_launches(), kSeconds).min;
  };

  const auto half = static_cast<int64_t>(bytes_beyond_cache(device)) * (gpu ? 2 : 1);
  const Buffer memory = noise_buffer(device, 2 * half);
  std::byte *first = memory.get(), *second = first + half / 2, *result = first + half;
  auto* floats = reinterpret_cast<float*>(first);
  const double library_copy_ms = timer.blocking([&] { device.backend().copy(result, first, half); }, kSeconds).min;

  const DType type = device.precision();
  const int side = gpu ? 8192 : 1024;
  const Gemm product{type, type, side, side, side, {first, side}, {second, side, true}, {result, side}};
  const Conv convolution{{ConvPass::Forward, type, {gpu ? 64 : 4, 32, 32, 256}, 256, 3}, first, second, result};
  return {.bytes = std::max({2000 * static_cast<double>(half) / library_copy_ms,
                             rate(Convert{DType::F32, DType::F32, first, result, half / 4}, &Cost::bytes),
                             rate(ReadProbe{floats, 2 * half}, &Cost::bytes)}),
          .matrix_flops = std::max(rate(product, &Cost::flops), rate(convolution, &Cost::flops)),
          .vector_flops = rate(FmaProbe{device.backend().processors() * (gpu ? 16384 : 2048), floats}, &Cost::flops)};
}

}  // namespace inkmend::bench
