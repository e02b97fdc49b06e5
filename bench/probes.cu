#include "bench/probes.h"
#include "kernels/cuda/launch.h"

namespace inkmend::bench {
namespace {

constexpr int kLoadsInFlight = 2, kBlockFloats = kThreads * kLoadsInFlight * kPack;

__global__ void __launch_bounds__(kThreads) read_kernel(const ReadProbe op) {
  const float* from = op.data + (int64_t{block_x()} * kBlockFloats + thread_index() * kPack);
  Pack sum{};
  INK_UNROLL for (int k = 0; k < kLoadsInFlight; ++k) sum += load(from + k * kThreads * kPack);
  if (total(sum) == kNeverComputed) *op.data = 0;
}

__global__ void __launch_bounds__(kThreads) fma_kernel(const FmaProbe op) {
  constexpr int kUnrolled = 16;
  float chains[FmaProbe::kChains], sum = 0;
  INK_UNROLL for (int k = 0; k < FmaProbe::kChains; ++k) chains[k] = *op.sink + static_cast<float>(k + thread_index());
  for (int i = 0; i < FmaProbe::kLength; i += kUnrolled) {
    INK_UNROLL for (int j = 0; j < kUnrolled; ++j) {
      INK_UNROLL for (float& chain : chains) chain = fmaf(chain, 0.999F, 0.5F);
    }
  }
  INK_UNROLL for (const float chain : chains) sum += chain;
  if (sum == kNeverComputed) *op.sink = 0;
}

}  // namespace

void run(Cuda& gpu, const ReadProbe& op) {
  launch(gpu, read_kernel, {.x = static_cast<int>(op.bytes / sizeof(float) / kBlockFloats)}, op);
}

void run(Cuda& gpu, const FmaProbe& op) { launch(gpu, fma_kernel, {.x = op.lanes / kThreads}, op); }

}  // namespace inkmend::bench
