#include "kernels/adamw/adamw.h"

#include "bench/rig.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {

DEVICE_TEST("kernels", "AdamW follows its definition in double, clipped and not") {
  constexpr int kCount = 4104, kChunks = 5;
  const Floats rates{0.1F, 0.05F, 0.02F}, scales{1, 1e-3F, 0.5F};  // the second gradient is under the clip
  Device device(kind_under_test());
  Floats expected = noise(kCount, 1);
  std::vector<double> m(kCount), v(kCount);
  const auto floats = [](const Buffer& buffer) { return reinterpret_cast<float*>(buffer.get()); };
  const Buffer weights = device.upload(expected), first = device.upload(Floats(kCount));
  const Buffer second = device.upload(Floats(kCount)), rounded = device.allocate(kCount * sizeof(Bf16));
  const Buffer rate_table = device.upload(rates), loss = device.upload(Floats{7}), records = device.upload(Floats(6));
  const Buffer state = device.upload(std::vector{StepState{}}), squares = device.upload(Floats(kChunks));

  for (int step = 0; step < 3; ++step) {
    const Floats g = noise(kCount, 2 + step, 0, scales[step]);
    const Buffer gradients = device.upload(g);
    run_on(device.backend(), AdamW{kCount,
                                   floats(weights),
                                   floats(first),
                                   floats(second),
                                   floats(gradients),
                                   reinterpret_cast<Bf16*>(rounded.get()),
                                   0.9,
                                   0.99,
                                   1e-3,
                                   0.3,
                                   2,
                                   floats(rate_table),
                                   floats(loss),
                                   floats(records),
                                   reinterpret_cast<StepState*>(state.get()),
                                   {floats(squares), kChunks}});
    const double norm = std::sqrt(dot(g, g)), clip = std::min(1.0, 2 / (norm + 1e-6));
    for (int i = 0; i < kCount; ++i) {
      m[i] = 0.9 * m[i] + 0.1 * clip * g[i];
      v[i] = 0.99 * v[i] + 0.01 * clip * clip * g[i] * g[i];
      const double move =
          m[i] / (1 - std::pow(0.9, step + 1)) / (std::sqrt(v[i] / (1 - std::pow(0.99, step + 1))) + 1e-3);
      expected[i] = static_cast<float>(expected[i] * (1 - rates[step] * 0.3) - rates[step] * move);
    }
    CHECK(largest_error(device.download<float>(weights.get(), kCount), expected) <= 1e-6);
    CHECK(relative_error(device.download<float>(floats(records) + 2 * step, 2), {7, static_cast<float>(norm)}) <= 1e-6);
  }
  Floats widened;
  for (const uint32_t bits : device.download<uint16_t>(rounded.get(), kCount)) {
    widened.push_back(__builtin_bit_cast(float, bits << 16));
  }
  CHECK(relative_error(widened, expected) <= 0x1p-8);
}

}  // namespace inkmend
