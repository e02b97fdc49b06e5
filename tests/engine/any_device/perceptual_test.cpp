#include "nn/perceptual.h"

#include "bench/rig.h"
#include "tests/engine/support/under_test.h"
#include "tests/support/perceptual_inputs.h"

namespace inkmend {
namespace {

// What `python3 -m bench.peer.perceptual` prints with lpips 0.1.4 and piq 0.8.0.
struct Published {
  int height, width, channels;
  double lpips, dists;
};

Floats image_of(const Published& size, bool noisy) {
  Floats values;
  for (const uint8_t level : seeded_image(size.height, size.width, size.channels, noisy)) {
    values.push_back(static_cast<float>(level) / 255);
  }
  return values;
}

}  // namespace

DEVICE_TEST("kernels", "the poolings, the unit distance and the row moments meet worked values") {
  Device device(kind_under_test(), DType::F32);
  const Computed outcome = Rig::run(device, [](Rig& rig, Tape& t) {
    const auto result = [&](Shape shape, const auto& op_for) {
      const Tensor y = t.make(shape);
      t.run(op_for(y.floats()));
      rig.output(input(y));
    };
    // Every channel of the 3×3 image counts from 1 to 9.
    const Tensor x =
        rig.constant({1, 3, 3, kPack}, [](int64_t i) { return static_cast<float>(int{1} + int(i / kPack)); });
    for (const Pooling pooling : {Pooling::Max, Pooling::L2}) {
      result(halved(x.shape, pooling), [&](float* y) { return Halve{pooling, x.shape, x.floats(), y}; });
    }
    // In the first two channels, a is (3, 4) then (1, 0), and b is (0, 2) then (0, 0).
    Floats both(32);
    both[0] = 3, both[1] = 4, both[8] = 1, both[17] = 2;
    const FeatureWindow window{rig.constant({2, 1, 2, kPack}, both).floats(), {2, 1, 2, kPack}, {0, 1}, {0, 2}};
    const Tensor weights = rig.constant({1, 1, 1, kPack}, Floats{2, 10, 1, 1, 1, 1, 1, 1});
    result({1, 1, 2, 1}, [&](float* y) { return UnitDistance{window, weights.floats(), y}; });
    result({1, 1, RowMoments::kMoments, kPack}, [&](float* y) { return RowMoments{window, y}; });
  });
  CHECK(outcome.outputs[0] == Floats(kPack, 5));
  const Floats& l2 = outcome.outputs[1];
  const Floats squares{16 * l2[0] * l2[0], 16 * l2[8] * l2[8], 16 * l2[24] * l2[24]};
  CHECK(relative_error(squares, {4 + 8 + 32 + 25, 36 + 8 + 72 + 25, 324 + 128 + 72 + 25}) <= 1e-6);
  CHECK(largest_error(outcome.outputs[2], {2 * 0.36F + 10 * 0.04F, 2}) <= 1e-6);
  const Floats& moments = outcome.outputs[3];
  CHECK(Floats{moments[1], moments[9], moments[17], moments[25]} == Floats{2, 1, 5, 2});
}

DEVICE_TEST("models", "lpips and dists agree with the lpips and piq packages, in tiles and at any precision") {
  constexpr int kSmallTile = 272;  // the last two sizes take two of them
  std::vector<Published> cases{{16, 19, 3, 0.4696699, 0.0932010},
                               {37, 53, 3, 0.4762142, 0.1029346},
                               {31, 47, 1, 0.5521348, 0.1099520},
                               {19, 301, 1, 0.6110985, 0.1081932},
                               {291, 17, 3, 0.5186116, 0.1013544}};
  if (kind_under_test() == DeviceKind::Cuda) cases.resize(2);  // the emulator's convolution is slow
  Device device(kind_under_test(), precisions_under_test().back());
  const NamedTensors weights = seeded_perceptual_weights();
  const Lpips lpips(device, weights, kSmallTile);
  const Dists dists(device, weights, kSmallTile);
  for (const Published& published : cases) {
    INFO(published.width, "x", published.height);
    const Floats a = image_of(published, true), b = image_of(published, false);
    const ImagePair images{published.height, published.width, published.channels, a, b};
    CHECK(std::abs(lpips(images).value() - published.lpips) <= 1e-5);
    CHECK(std::abs(dists(images) - published.dists) <= 1e-5);
  }
}

}  // namespace inkmend
