// Norms, activations, scalings and shuffles.
#include "autograd/activation_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/scaling_ops.h"
#include "bench/cases/families.h"

namespace inkmend {
inline namespace rigging {
namespace {

void group_norm_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(code.group_norm(t, x, rig.weight(2 * s.c)));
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

// The residual's gradient reaches LayerNorm's backward pass.
void layer_norm_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), y = layer_norm(t, x, rig.weight(2 * s.c));
  rig.output(y);
  if (s.n > 1) rig.output(x);
}

void unshuffle_case(Rig& rig, Tape& t, Shape s) { rig.output(pixel_unshuffle(t, rig.activation(s), 4 * s.c - 16)); }

void gelu_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s, Noise{2, 0, 4});
  rig.output(gelu(t, x, rig.weight(s.c)));
}

// No sum is so near zero that a finite difference would cross it.
void leaky_relu_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s, [](int64_t i) { return std::round(Noise{2, 0, 8}(i)) / 4; });
  rig.output(leaky_relu(t, x, rig.weight(s.c, [](int64_t i) { return std::round(Noise{3, 0, 2}(i)) / 4 + 0.125F; })));
}

void add_bias_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(add_bias(t, x, rig.weight(s.c)));
}

void simple_gate_case(Rig& rig, Tape& t, Shape s) { rig.output(simple_gate(t, rig.activation(s))); }

// Each image has a mean of its own, and the output's gradient has one too, so that the path through the means shows.
void channel_attention_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(
      s, [=](int64_t i) { return std::round(16 * Noise{2}(i)) / 16 + (i / s.c / s.area() % 2 == 0 ? 0.5F : -1.0F); });
  rig.output(channel_attention(t, x, random_map(rig, s.c, s.c)), Noise{3, 0.5F});
}

}  // namespace

std::vector<CaseRow> channel_cases(const Headline& code) {
  // clang-format off
  return {
      {"group_norm", std::bind_front(group_norm_case, code), kAnyPacks,
       {{2, 3, 5, 8}, {3, 7, 9, 24}, {1, 61, 67, 32}, {2, 2, 3, 2048}, {2, 9, 5, 520}}, unet_levels()},
      {"skip", skip_case, {kPack, kMaxChannels / 2, 2},
       {{2, 2, 2, 8}, {2, 6, 10, 48}, {1, 50, 62, 32}, {1, 4, 6, 512}}, {{0, 128, 128, 64}, {0, 32, 32, 256}}},
      {"layer_norm", layer_norm_case, kBlockChannels,
       {{2, 3, 5, 8}, {1, 37, 41, 48}, {2, 9, 7, 64}, {2, 5, 5, 384}, {1, 3, 3, 768}}, {}, block_levels()},
      {"unshuffle", unshuffle_case, {kPack, kMaxChannels / 4, 2},
       {{2, 2, 6, 8}, {1, 18, 22, 48}}, {}, {{0, 128, 128, 24}}},
      {"gelu", gelu_case, kAnyPacks, {{2, 7, 5, 16}, {1, 40, 33, 48}}, {}, {{0, 128, 128, 48}}},
      {"leaky_relu", leaky_relu_case, kAnyPacks, {{2, 7, 5, 16}, {1, 40, 33, 48}}},
      {"add_bias", add_bias_case, kAnyPacks, {{2, 7, 5, 24}}},
      {"simple_gate", simple_gate_case, kTwoPacks, {{2, 7, 5, 16}, {1, 40, 33, 48}}},
      {"channel_attention", channel_attention_case, kAnyPacks, {{3, 3, 5, 8}, {2, 40, 33, 24}, {1, 1, 1, 16}}},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
