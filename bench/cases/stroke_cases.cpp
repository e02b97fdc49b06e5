// What DocRestormer adds to Restormer.
#include "autograd/loss_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/cases/families.h"
#include "kernels/deform/deform.h"

namespace inkmend {
inline namespace rigging {
namespace {

void deform_conv_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  // Up to three pixels away, and never so near a whole position that a finite difference would cross it.
  const auto distance = [](int64_t i) { return std::round(Noise{6, 0, 3}(i)*4) / 4 + 0.125F; };
  const Var x = rig.activation(s), offsets = rig.activation(s.with_channels(kOffsetChannels), distance);
  const Weight bias = rig.weight(kOffsetChannels, Floats(kOffsetChannels, 0.25F));
  rig.output(code.deform_conv(t, x, offsets, bias, rig.weight(s.c * kDeformTaps * s.c)));
}

void modulate_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), affine = rig.activation(s.with_channels(2 * s.c));
  rig.output(modulate(t, x, affine, rig.weight(2 * s.c), 0.5F));
}

void head_gate_case(Rig& rig, Tape& t, Shape s) {
  const Var e = rig.activation(s, Noise{8, 0.25F});
  rig.output(head_gate(t, e, rig.weight(17 * 16), 0.5F));
}

void pool_case(Rig& rig, Tape& t, Shape s) {
  const Var image = rig.image({s.n, 4 * s.h, 4 * s.w, 1});
  const Var pooled = pool_image(t, image, s);
  rig.output(pool_image(t, image, image.shape()));
  rig.output(pooled);
}

template <int kChannels>
void stroke_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var restored = rig.image(s);
  const Tensor clean = rig.constant(s);
  add_l1_loss(t, 1, restored, clean, stroke_target(t, clean, s.n / kChannels));
}

}  // namespace

std::vector<CaseRow> stroke_cases(const Headline& code) {
  // clang-format off
  return {
      {"deform_conv", std::bind_front(deform_conv_case, code), kBlockChannels,
       {{2, 3, 5, 8}, {1, 13, 17, 48}}, {}, {{0, 128, 128, 48}}},
      {"modulate", modulate_case, kHalfOfMost, {{2, 7, 5, 24}}, {}, {{0, 128, 128, 96}}},
      {"head_gate", head_gate_case, {16, 16}, {{2, 3, 5, 16}, {1, 48, 50, 16}}, {}, {{0, 128, 128, 16}}},
      {"pool_image", pool_case, kOnePack, {{2, 3, 5, 8}}, {}, {{0, 32, 32, 8}}},
      {"stroke_loss", stroke_loss_case<1>, kImage, {{2, 5, 3, 1}}, {}, {kSmallPatch}},
      {"colour_stroke_loss", stroke_loss_case<3>, {1, 1, 1, 1, 3}, {{3, 5, 3, 1}, {6, 37, 52, 1}}},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
