// Operations on images, and the losses.
#include "autograd/image_ops.h"
#include "autograd/loss_ops.h"
#include "bench/cases/families.h"

namespace inkmend {
inline namespace rigging {
namespace {

void interleave_case(Rig& rig, Tape& t, Shape s) {
  const Tensor scan = rig.constant(s);
  rig.output(interleave(t, s.n, scan, rig.constant(s)));
}

// Of the two pages that get a gradient, the second has one already.
void beside_scan_case(Rig& rig, Tape& t, Shape s) {
  const Var clean = input(rig.constant(s)), first = rig.image(s), second = rig.image(s);
  const Var all = beside_scan(t, {clean, first, second}, rig.constant(s));
  add_l1_loss(t, s.pixels(), second, rig.constant(s, Noise{1, 2}));
  rig.output(all);
}

void add_to_image_case(Rig& rig, Tape& t, Shape s) {
  const Tensor colour = rig.constant({3 * s.n, s.h, s.w, 1});
  rig.output(add_to_image(t, colour, rig.activation(s)));
}

void head_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(sigmoid_head(t, x, rig.weight(s.c + 1, Noise{7, 0, 0.25F})));
}

void fusion_case(Rig& rig, Tape& t, Shape s) {
  const Var raw = rig.image(s);
  const Tensor blank = rig.constant(s);
  rig.output(fuse(t, raw, blank, rig.constant(s)));
}

// A loss of independent noise is near a constant that wrong code would give too, so these inputs depend on each other.
constexpr Noise kFirstImage{1, 0.5F, 0.5F}, kSecondImage{2, 0.5F, 0.5F};

void masked_l1_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  const Var a = rig.image(s, kFirstImage);
  const Tensor b = rig.constant(s, kSecondImage);
  code.masked_l1(t, a, b, rig.constant(s, [](int64_t i) { return std::abs(kFirstImage(i) - kSecondImage(i)); }));
}

void mask_rules_case(Rig& rig, Tape& t, Shape s) {
  const Var a = rig.image(s);
  const Tensor b = rig.constant(s), mask = rig.constant(s), one_plane = rig.constant({1, s.h, s.w, 1});
  add_l1_loss(t, 1, a, b);
  add_l1_loss(t, 0.5, a, b, one_plane);
  add_l1_loss(t, 2, a, b, mask, MaskRule::OffStructure);
  add_l1_loss(t, 3, a, b, mask, MaskRule::InFields);
}

void ssim_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  const Var x = rig.image(s, kFirstImage);
  code.ssim(t, x, rig.constant(s, [](int64_t i) { return 0.5F * kFirstImage(i) + 0.25F * kSecondImage(i); }));
}

void form_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var raw = rig.image(s);
  const Tensor clean = rig.constant(s), blank = rig.constant(s);
  add_form_loss(t, 0.5, 2, raw, clean, s.n > 1 ? blank : Tensor{}, rig.constant(s));
}

void cross_entropy_case(Rig& rig, Tape& t, Shape s) {
  const Var probability = rig.image(s, Noise{5, 0.5F, 0.45F});
  add_cross_entropy_loss(t, 2, probability, rig.constant(s));
}

void patch_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s, Noise{2, 1, 3});
  add_patch_loss(t, 2, x, rig.weight(1), s.n / 3);
}

}  // namespace

std::vector<CaseRow> image_cases(const Headline& code) {
  constexpr ShapeLimits kWindow{1, 1, 1, 11};
  // clang-format off
  return {
      {"interleave", interleave_case, kImage, {{2, 7, 5, 1}}, {kPatch}},
      {"beside_scan", beside_scan_case, kImage, {{2, 7, 5, 1}, {2, 12, 20, 1}}},
      {"add_to_image", add_to_image_case, kOnePack, {{2, 3, 5, 8}}, {}, {{0, 128, 128, 8}}},
      {"head", head_case, kHalfOfMost,
       {{2, 7, 5, 8}, {1, 5, 3, 24}, {2, 41, 47, 32}, {1, 3, 3, 512}}, {{0, 256, 256, 32}}},
      {"fusion", fusion_case, kImage, {{1, 1, 3, 1}, {2, 7, 5, 1}, {2, 48, 56, 1}}, {kPatch}},
      {"masked_l1", std::bind_front(masked_l1_case, code), kImage,
       {{3, 7, 5, 1}, {2, 61, 67, 1}}, {kPatch}, {kSmallPatch}},
      {"mask_rules", mask_rules_case, kImage, {{3, 7, 5, 1}, {3, 2, 6, 1}, {2, 160, 200, 1}}},
      {"ssim", std::bind_front(ssim_case, code), kWindow,
       {{1, 11, 11, 1}, {2, 13, 37, 1}, {1, 35, 44, 1}, {2, 64, 72, 1}}, {kPatch}},
      {"form_loss", form_loss_case, kWindow, {{1, 35, 44, 1}, {2, 13, 37, 1}, {2, 64, 72, 1}}, {kPatch}},
      {"cross_entropy", cross_entropy_case, kImage, {{3, 7, 5, 1}, {2, 48, 64, 1}}, {}, {kSmallPatch}},
      {"patch_loss", patch_loss_case, kOnePack, {{3, 1, 1, 8}, {6, 21, 19, 8}}},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
