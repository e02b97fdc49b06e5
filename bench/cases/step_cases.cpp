// What starts and ends a training step.
#include <cstring>

#include "bench/cases/families.h"
#include "bench/timer.h"
#include "kernels/adamw/adamw.h"
#include "kernels/sample/sample.h"

namespace inkmend {
inline namespace rigging {
namespace {

template <class T>
T* on_device(Rig& rig, const T& value) {
  Floats words(sizeof(T) / sizeof(float));
  std::memcpy(words.data(), &value, sizeof(T));
  return reinterpret_cast<T*>(rig.constant({1, 1, sizeof(T) / sizeof(float), 1}, words).data);
}

// Patches of h×h, degraded and clean, from a page of 2h×2w. Its pixels are the bytes of noise.
void sample_case(Rig& rig, Tape& t, Shape s) {
  const int area = 4 * s.area();
  const Tensor pixels =
      rig.constant({1, 1, (2 * area + kPagePadding) / 4, 1}, [](int64_t i) { return 1 / (3 + Noise{1}(i)); });
  const Tensor degraded = t.make({s.n, s.h, s.h, 1}, DType::F32), clean = t.make(degraded.shape, DType::F32);
  t.run(SamplePatches{.pixels = reinterpret_cast<const uint8_t*>(pixels.data),
                      .pages = on_device(rig, PageEntry{{0, area}, 2 * s.h, 2 * s.w}),
                      .page_count = 1,
                      .pages_in_turn = false,
                      .seed = 1,
                      .step = on_device(rig, int64_t{0}),
                      .batch = s.n,
                      .side = s.h,
                      .patches = {{degraded.floats(), 1}, {clean.floats(), 1}}});
  rig.output(input(degraded));
  rig.output(input(clean));
}

// The rate is large, so that the update stands well above the weights' rounding.
void adamw_case(Rig& rig, Tape& t, Shape s) {
  const Tensor weights = rig.constant(s), first = rig.constant(s), second = rig.constant(s),
               gradients = rig.constant(s);
  const Tensor rates = rig.constant({1, 1, bench::kMostRuns, 1}), records = t.floats(bench::kMostRuns, 2);
  const int count = static_cast<int>(s.size()), chunks = t.recorder().chunks(1, count, kMaxChannels, 8);
  const Tensor squares = t.floats(chunks), rounded = t.precision() == DType::BF16 ? t.make(s) : Tensor{};
  t.run(AdamW{.count = count,
              .weights = weights.floats(),
              .first_moments = first.floats(),
              .second_moments = second.floats(),
              .gradients = gradients.floats(),
              .rounded_weights = reinterpret_cast<Bf16*>(rounded.data),
              .beta1 = 0.9,
              .beta2 = 0.999,
              .epsilon = 1e-8,
              .weight_decay = 1e-4,
              .clip_norm = 1,
              .rates = rates.floats(),
              .loss = on_device(rig, 1.0F),
              .records = records.floats(),
              .state = on_device(rig, StepState{}),
              .squares = {squares.floats(), chunks}});
  for (const Tensor& result : {rounded ? rounded : weights, first, second}) rig.output(input(result));
}

}  // namespace

std::vector<CaseRow> step_cases() {
  // clang-format off
  return {
      {"sample", sample_case, kImage, {{3, 7, 9, 1}}, {kPatch}},
      {"adamw", adamw_case, kAnyPacks,
       {{1, 7, 5, 24}}, {{0, 32, 32, 944}}},  // at batch 8, as many weights as the U-Net has
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
