// The kernels of LPIPS and DISTS. They are float32 at any precision, and have no backward pass.
#include "bench/cases/families.h"
#include "kernels/activation/activation.h"
#include "kernels/features/features.h"

namespace inkmend {
inline namespace rigging {
namespace {

void relu_case(Rig& rig, Tape& t, Shape s) {
  const Tensor x = rig.constant(s, Noise{2}), bias = rig.constant({1, 1, 1, s.c}, Noise{3}), y = t.make(s, DType::F32);
  t.run(Activate{Activation::Relu, DType::F32, s, x.dense(), bias.floats(), nullptr, y.dense()});
  rig.output(input(y));
}

template <Pooling kPooling>
void halve_case(Rig& rig, Tape& t, Shape s) {
  const Tensor x = rig.constant(s), y = t.make(halved(s, kPooling), DType::F32);
  t.run(Halve{kPooling, s, x.floats(), y.floats()});
  rig.output(input(y));
}

FeatureWindow off_centre_window(Rig& rig, Shape s) {
  s.n = 2;
  return {rig.constant(s).floats(), s, {s.h / 4, s.h}, {s.w / 3, s.w - s.w / 4}};
}

void unit_distance_case(Rig& rig, Tape& t, Shape s) {
  const FeatureWindow window = off_centre_window(rig, s);
  const Tensor distances = t.floats(window.height(), window.width());
  t.run(UnitDistance{window, rig.constant({1, 1, 1, s.c}).floats(), distances.floats()});
  rig.output(input(distances));
}

void row_moments_case(Rig& rig, Tape& t, Shape s) {
  const FeatureWindow window = off_centre_window(rig, s);
  const Tensor moments = t.floats(window.height(), RowMoments::kMoments * s.c);
  t.run(RowMoments{window, moments.floats()});
  rig.output(input(moments));
}

}  // namespace

std::vector<CaseRow> feature_cases() {
  // clang-format off
  return {
      {"relu", relu_case, kAnyPacks, {{2, 7, 5, 16}}},
      {"max_pool", halve_case<Pooling::Max>, {kPack, kMaxChannels, 1, 2}, {{2, 2, 3, 8}, {2, 19, 34, 64}}},
      {"l2_pool", halve_case<Pooling::L2>, kAnyPacks, {{2, 1, 2, 8}, {2, 19, 34, 64}}},
      {"unit_distance", unit_distance_case, kAnyPacks, {{2, 7, 5, 64}, {2, 3, 9, 512}}},
      {"row_moments", row_moments_case, kAnyPacks, {{2, 7, 5, 8}, {2, 41, 37, 64}}},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
