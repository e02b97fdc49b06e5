#include "tests/engine/support/cases.h"

#include <fmt/core.h>

#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"

namespace inkmend {
namespace {

void conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(conv(t, x, rig.weight(24 * 9 * s.c), 3));
}

void linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(linear(t, x, rig.weight(40 * s.c)));
}

void group_norm_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(group_norm_relu(t, x, rig.weight(2 * s.c)).full);
}

// As in the U-Net, the pooled norm and the shuffle each write one half of a concatenation.
void skip_case(Rig& rig, Tape& t, Shape s) {
  const Concatenation both(t, s);
  const Var x = rig.activation(s), coarse = rig.activation({s.n, s.h / 2, s.w / 2, 4 * s.c});
  const Normalised encoded = group_norm_relu(t, x, rig.weight(2 * s.c), true, both.half(0));
  const Var up = pixel_shuffle(t, coarse, rig.weight(s.c), both.half(1));
  rig.output(both.join(t, encoded.full, up));
  rig.output(encoded.pooled);
}

void shared_input_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  const Var first = linear(t, x, rig.weight(8 * s.c));
  rig.output(linear(t, x, rig.weight(16 * s.c)));
  rig.output(first);
}

void head_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(sigmoid_head(t, x, rig.weight(s.c + 1, noise(s.c + 1, 7, 0, 0.25F))));
}

void fusion_case(Rig& rig, Tape& t, Shape s) {
  const Var raw = rig.image(s);
  const Tensor blank = rig.constant(s);
  rig.output(fuse(t, raw, blank, rig.constant(s)));
}

void l1_case(Rig& rig, Tape& t, Shape s) {
  const Var a = rig.image(s);
  const Tensor b = rig.constant(s), mask = rig.constant(s), one_plane = rig.constant({1, s.h, s.w, 1});
  add_l1_loss(t, 1, a, b);
  add_l1_loss(t, 0.5, a, b, one_plane);
  add_l1_loss(t, 2, a, b, mask, MaskRule::OffStructure);
  add_l1_loss(t, 3, a, b, mask, MaskRule::InFields);
}

void ssim_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.image(s);
  add_ssim_loss(t, 0.5, x, rig.constant(s));
}

}  // namespace

std::vector<OpCase> all_cases() {
  std::vector<OpCase> cases;
  const auto add = [&](const char* name, void (*build)(Rig&, Tape&, Shape), const std::vector<Shape>& shapes) {
    for (const Shape& s : shapes) {
      cases.push_back(
          {fmt::format("{} {}x{}x{}x{}", name, s.n, s.h, s.w, s.c), [=](Rig& r, Tape& t) { build(r, t, s); }});
    }
  };
  add("conv", conv_case, {{2, 7, 5, 8}, {1, 1, 3, 32}});
  add("linear", linear_case, {{2, 7, 5, 8}, {1, 16, 16, 64}});
  add("shared input", shared_input_case, {{2, 3, 5, 24}});
  add("group norm", group_norm_case, {{2, 3, 5, 8}, {3, 7, 9, 24}, {1, 61, 67, 32}, {2, 2, 3, 2048}, {2, 9, 5, 520}});
  add("skip", skip_case, {{2, 2, 2, 8}, {2, 6, 10, 48}, {1, 50, 62, 32}, {1, 4, 6, 512}});
  add("head", head_case, {{2, 7, 5, 8}, {1, 5, 3, 24}, {2, 41, 47, 32}, {1, 3, 3, 512}});
  add("fusion", fusion_case, {{1, 1, 3, 1}, {2, 7, 5, 1}, {2, 48, 56, 1}});
  add("masked l1", l1_case, {{3, 7, 5, 1}, {3, 2, 6, 1}, {2, 160, 200, 1}});
  add("ssim", ssim_case, {{1, 11, 11, 1}, {2, 13, 37, 1}, {1, 35, 44, 1}, {2, 64, 72, 1}});
  return cases;
}

}  // namespace inkmend
