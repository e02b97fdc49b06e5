#include "tests/engine/support/cases.h"

#include <fmt/core.h>

#include "autograd/attention_ops.h"
#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/stroke_ops.h"
#include "kernels/deform/deform.h"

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

void form_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var raw = rig.image(s);
  const Tensor clean = rig.constant(s), blank = rig.constant(s);
  add_form_loss(t, 0.5, 2, raw, clean, s.n > 1 ? blank : Tensor{}, rig.constant(s));
}

void cross_entropy_case(Rig& rig, Tape& t, Shape s) {
  const Var probability = rig.image(s, noise(s.size(), 5, 0.5F, 0.45F));
  add_cross_entropy_loss(t, 2, probability, rig.constant(s));
}

// The residual's gradient reaches LayerNorm's backward pass.
void layer_norm_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), y = layer_norm(t, x, rig.weight(2 * s.c));
  rig.output(y);
  if (s.n > 1) rig.output(x);
}

void residual_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), residual = rig.activation(s.with_channels(24));
  rig.output(linear(t, x, rig.weight(24 * s.c), residual));
}

Filter random_filter(Rig& rig, Stencil stencil, int channels) {
  const int count = weight_rows(stencil) * channels;
  return {stencil, rig.weight(count, noise(count, 11, 0.25F, 0.5F))};
}

template <Stencil kStencil>
void gate_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(gated_filter(t, x, random_filter(rig, kStencil, s.c)));
}

// q, k, v and the output's gradient share a signal. With independent noise, the temperature's gradient would be a sum
// that cancels down to its rounding.
template <Stencil kStencil, int kHeads>
void attention_case(Rig& rig, Tape& t, Shape s) {
  const Floats signal = noise(s.size(), 2);
  Floats inputs = noise(3 * s.size(), 5), projection = noise(s.c * s.c, 6, 0, 0.1F);
  for (int i = 0; i < 3 * s.size(); ++i)
    inputs[i] = std::round(32 * (inputs[i] + 2 * signal[i / (3 * s.c) * s.c + i % s.c])) / 32;
  for (int i = 0; i < s.c; ++i) projection[i * s.c + i] = 1;
  const Var qkv = rig.activation(s.with_channels(3 * s.c), inputs),
            residual = rig.activation(s, noise(s.size(), 3, 0, 0.1F));
  const Var gate = kHeads > 1 ? rig.image({1, 1, s.n, pad_to_pack(kHeads)}) : Var{};
  const AttentionWeights weights{kHeads, random_filter(rig, kStencil, 3 * s.c),
                                 rig.weight(kHeads, noise(kHeads, 4, 4, 1)), rig.weight(s.c * s.c, projection)};
  rig.output(transposed_attention(t, qkv, weights, gate, residual), signal);
}

void deform_case(Rig& rig, Tape& t, Shape s) {
  const Shape moves = s.with_channels(kOffsetChannels);
  // Up to three pixels away, and never so near a whole position that a finite difference would cross it.
  Floats distances = noise(moves.size(), 6, 0, 3);
  for (float& distance : distances) distance = std::round(distance * 4) / 4 + 0.125F;
  const Var x = rig.activation(s), offsets = rig.activation(moves, distances);
  rig.output(deform_samples(t, x, offsets, rig.weight(kOffsetChannels, Floats(kOffsetChannels, 0.25F))));
}

void unshuffle_case(Rig& rig, Tape& t, Shape s) { rig.output(pixel_unshuffle(t, rig.activation(s), 4 * s.c - 16)); }

void gelu_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s, noise(s.size(), 2, 0, 4));
  rig.output(gelu(t, x, rig.weight(s.c)));
}

void modulate_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), affine = rig.activation(s.with_channels(2 * s.c));
  rig.output(modulate(t, x, affine, rig.weight(2 * s.c), 0.5F));
}

void head_gate_case(Rig& rig, Tape& t, Shape s) {
  const Var e = rig.activation(s, noise(s.size(), 8, 0.25F));
  rig.output(head_gate(t, e, rig.weight(17 * 16), 0.5F));
}

void pool_case(Rig& rig, Tape& t, Shape s) {
  const Var image = rig.image({s.n, 4 * s.h, 4 * s.w, 1});
  const Var pooled = pool_image(t, image, s);
  rig.output(pool_image(t, image, image.shape()));
  rig.output(pooled);
}

void add_to_image_case(Rig& rig, Tape& t, Shape s) {
  const Tensor colour = rig.constant({3 * s.n, s.h, s.w, 1});
  rig.output(add_to_image(t, colour, rig.activation(s)));
}

void stroke_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var restored = rig.image(s);
  const Tensor clean = rig.constant(s);
  add_l1_loss(t, 1, restored, clean, stroke_target(t, clean, s.n / 3));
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
  add("form loss", form_loss_case, {{1, 35, 44, 1}, {2, 13, 37, 1}, {2, 64, 72, 1}});
  add("cross entropy", cross_entropy_case, {{3, 7, 5, 1}, {2, 48, 64, 1}});
  add("layer norm", layer_norm_case, {{2, 3, 5, 8}, {1, 37, 41, 48}, {2, 9, 7, 64}, {2, 5, 5, 384}, {1, 3, 3, 768}});
  add("residual", residual_case, {{2, 7, 5, 16}});
  add("square gate", gate_case<Stencil::Square>, {{2, 1, 2, 16}, {1, 19, 35, 48}});
  add("tall gate", gate_case<Stencil::Tall>, {{2, 3, 5, 16}, {2, 33, 18, 80}, {1, 70, 50, 256}});
  add("attention", attention_case<Stencil::Square, 1>, {{2, 3, 5, 8}, {1, 32, 40, 48}, {1, 4, 4, 264}});
  add("gated attention", attention_case<Stencil::Cross, 3>, {{2, 17, 19, 24}, {3, 4, 6, 144}});
  add("deform", deform_case, {{2, 3, 5, 8}, {1, 13, 17, 48}});
  add("unshuffle", unshuffle_case, {{2, 2, 6, 8}, {1, 18, 22, 48}});
  add("gelu", gelu_case, {{2, 7, 5, 16}, {1, 40, 33, 48}});
  add("modulate", modulate_case, {{2, 7, 5, 24}});
  add("head gate", head_gate_case, {{2, 3, 5, 16}, {1, 48, 50, 16}});
  add("pool image", pool_case, {{2, 3, 5, 8}});
  add("add to image", add_to_image_case, {{2, 3, 5, 8}});
  add("stroke loss", stroke_loss_case, {{3, 5, 3, 1}, {6, 37, 52, 1}});
  return cases;
}

}  // namespace inkmend
