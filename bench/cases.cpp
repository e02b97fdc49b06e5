#include "bench/cases.h"

#include <cstring>

#include "autograd/activation_ops.h"
#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/scaling_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/timer.h"
#include "kernels/activation/activation.h"
#include "kernels/adamw/adamw.h"
#include "kernels/deform/deform.h"
#include "kernels/features/features.h"
#include "kernels/layer_norm/layer_norm.h"
#include "kernels/sample/sample.h"

namespace inkmend {
inline namespace rigging {
namespace {

// 0 outputs are as many as the inputs.
template <int kOutputs>
void conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(conv(t, x, rig.weight((kOutputs > 0 ? kOutputs : s.c) * 9 * s.c), 3));
}

// Down to twice the channels, and up to half.
void strided_conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(conv(t, x, rig.weight(2 * s.c * 16 * s.c), 4, 2));
}

void transposed_conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(transposed_conv(t, x, rig.weight(s.c * 16 * pad_to_pack(s.c / 2)), 4, 2));
}

void linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(linear(t, x, rig.weight(3 * s.c * s.c)));
}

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

void shared_input_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  const Var first = linear(t, x, rig.weight(8 * s.c));
  rig.output(linear(t, x, rig.weight(16 * s.c)));
  rig.output(first);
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

Affine random_map(Rig& rig, int inputs, int outputs) {
  const Weight matrix = rig.weight(outputs * inputs);
  return {matrix, rig.weight(outputs)};
}

void biased_linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(linear(t, x, random_map(rig, s.c, 24)));
}

void scaled_linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), residual = rig.activation(s.with_channels(24));
  const Affine map = random_map(rig, s.c, 24);
  rig.output(scaled_linear(t, x, map, rig.weight(24), residual));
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

Filter random_filter(Rig& rig, Stencil stencil, int channels) {
  const int count = weight_rows(stencil) * channels;
  return {stencil, rig.weight(count, Noise{11, 0.25F, 0.5F})};
}

template <Stencil kStencil>
void gate_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(gated_filter(t, x, random_filter(rig, kStencil, s.c)));
}

// q, k, v and the output's gradient share a signal. With independent noise, the temperature's gradient would be a sum
// that cancels down to its rounding.
struct AttentionInputs {
  static constexpr Noise kSignal{2};
  Var qkv, residual, gate;
  AttentionWeights weights;

  AttentionInputs(Rig& rig, Shape s, Stencil stencil, int heads, bool gated)
      : qkv(rig.activation(s.with_channels(3 * s.c),
                           [c = s.c](int64_t i) {
                             return std::round(32 * (Noise{5}(i) + 2 * kSignal(i / (3 * c) * c + i % c))) / 32;
                           })),
        residual(rig.activation(s, Noise{3, 0, 0.1F})),
        gate(gated ? rig.image({1, 1, s.n, pad_to_pack(heads)}) : Var{}),
        weights{heads, random_filter(rig, stencil, 3 * s.c), rig.weight(heads, Noise{4, 4, 1}),
                rig.weight(s.c * s.c, [c = s.c](int64_t i) {
                  return i / c == i % c ? 1 : Noise{6, 0, 0.1F}(i);
                })} {}
};

constexpr int kHeadChannels = 48;  // in the models

void mdta_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  const AttentionInputs in(rig, s, Stencil::Square, s.c % kHeadChannels == 0 ? s.c / kHeadChannels : 1, false);
  rig.output(code.mdta(t, in.qkv, in.weights, in.residual), in.kSignal);
}

void gated_mdta_case(Rig& rig, Tape& t, Shape s) {
  const AttentionInputs in(rig, s, Stencil::Cross, s.c / (s.c % kHeadChannels == 0 ? kHeadChannels : kPack), true);
  rig.output(transposed_attention(t, in.qkv, in.weights, in.gate, in.residual), in.kSignal);
}

void deform_conv_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  // Up to three pixels away, and never so near a whole position that a finite difference would cross it.
  const auto distance = [](int64_t i) { return std::round(Noise{6, 0, 3}(i)*4) / 4 + 0.125F; };
  const Var x = rig.activation(s), offsets = rig.activation(s.with_channels(kOffsetChannels), distance);
  const Weight bias = rig.weight(kOffsetChannels, Floats(kOffsetChannels, 0.25F));
  rig.output(code.deform_conv(t, x, offsets, bias, rig.weight(s.c * kDeformTaps * s.c)));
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

void patch_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s, Noise{2, 1, 3});
  add_patch_loss(t, 2, x, rig.weight(1), s.n / 3);
}

// Of the two pages that get a gradient, the second has one already.
void beside_scan_case(Rig& rig, Tape& t, Shape s) {
  const Var clean = input(rig.constant(s)), first = rig.image(s), second = rig.image(s);
  const Var all = beside_scan(t, {clean, first, second}, rig.constant(s));
  add_l1_loss(t, s.pixels(), second, rig.constant(s, Noise{1, 2}));
  rig.output(all);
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

void add_to_image_case(Rig& rig, Tape& t, Shape s) {
  const Tensor colour = rig.constant({3 * s.n, s.h, s.w, 1});
  rig.output(add_to_image(t, colour, rig.activation(s)));
}

template <int kChannels>
void stroke_loss_case(Rig& rig, Tape& t, Shape s) {
  const Var restored = rig.image(s);
  const Tensor clean = rig.constant(s);
  add_l1_loss(t, 1, restored, clean, stroke_target(t, clean, s.n / kChannels));
}

// These are float32 at any precision, and have no backward pass.
template <Pooling kPooling>
void halve_case(Rig& rig, Tape& t, Shape s) {
  const Tensor x = rig.constant(s), y = t.make(halved(s, kPooling), DType::F32);
  t.run(Halve{kPooling, s, x.floats(), y.floats()});
  rig.output(input(y));
}

void relu_case(Rig& rig, Tape& t, Shape s) {
  const Tensor x = rig.constant(s, Noise{2}), bias = rig.constant({1, 1, 1, s.c}, Noise{3}), y = t.make(s, DType::F32);
  t.run(Activate{Activation::Relu, DType::F32, s, x.dense(), bias.floats(), nullptr, y.dense()});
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

void interleave_case(Rig& rig, Tape& t, Shape s) {
  const Tensor scan = rig.constant(s);
  rig.output(interleave(t, s.n, scan, rig.constant(s)));
}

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

Headline shipped_code() {
  return {
      .group_norm = [](Tape& t, const Var& x, Weight affine) { return group_norm_relu(t, x, affine).full; },
      .mdta = [](Tape& t, const Var& qkv, const AttentionWeights& weights,
                 const Var& residual) { return transposed_attention(t, qkv, weights, {}, residual); },
      .deform_conv = [](Tape& t, const Var& x, const Var& offsets, Weight bias,
                        Weight weight) { return linear(t, deform_samples(t, x, offsets, bias), weight); },
      .masked_l1 = [](Tape& t, const Var& a, const Tensor& b, const Tensor& mask) { add_l1_loss(t, 1, a, b, mask); },
      .ssim = [](Tape& t, const Var& x, const Tensor& y) { add_ssim_loss(t, 1, x, y); }};
}

std::vector<CaseRow> case_table(const Headline& code) {
  constexpr ShapeLimits kAny{}, kImage{1, 1}, kWindow{1, 1, 1, 11}, kOnePack{kPack, kPack}, kGate{2 * kPack};
  constexpr ShapeLimits kBlock{kPack, kMaxLayerNormChannels}, kHalf{kPack, kMaxChannels / 2};
  const auto with_code = [&](auto build) { return std::bind_front(build, code); };
  const Shape patch{0, 256, 256, 1}, small_patch{0, 128, 128, 1};
  const std::vector<Shape> unet_levels{{0, 256, 256, 32}, {0, 64, 64, 128}, {0, 16, 16, 512}};
  const std::vector<Shape> block_levels{
      {0, 128, 128, 48}, {0, 128, 128, 96}, {0, 64, 64, 96}, {0, 32, 32, 192}, {0, 16, 16, 384}};
  const std::vector<Shape> hidden_levels{{0, 128, 128, 512}, {0, 64, 64, 512}, {0, 16, 16, 2048}};
  // clang-format off
  return {
      {"conv", conv_case<0>, kAny, {{2, 7, 5, 8}}, unet_levels},
      {"conv_to_24", conv_case<24>, kAny, {{2, 7, 5, 8}, {1, 1, 3, 32}}, {}, {{0, 128, 128, 48}}},
      {"strided_conv", strided_conv_case, {kPack, kMaxChannels / 2, 2}, {{2, 6, 10, 8}, {1, 2, 2, 24}}},
      {"transposed_conv", transposed_conv_case, kAny, {{2, 3, 5, 8}, {1, 1, 2, 48}}},
      {"linear", linear_case, kAny, {{2, 7, 5, 8}, {1, 16, 16, 64}}, {}, block_levels},
      {"residual", residual_case, kAny, {{2, 7, 5, 16}}},
      {"biased_linear", biased_linear_case, kAny, {{2, 7, 5, 16}, {3, 1, 1, 8}}},
      {"scaled_linear", scaled_linear_case, kAny, {{2, 7, 5, 16}, {1, 3, 2, 520}}},
      {"add_bias", add_bias_case, kAny, {{2, 7, 5, 24}}},
      {"simple_gate", simple_gate_case, kGate, {{2, 7, 5, 16}, {1, 40, 33, 48}}},
      {"channel_attention", channel_attention_case, kAny, {{3, 3, 5, 8}, {2, 40, 33, 24}, {1, 1, 1, 16}}},
      {"shared_input", shared_input_case, kAny, {{2, 3, 5, 24}}, {}, {{0, 128, 128, 48}}},
      {"group_norm", with_code(group_norm_case), kAny,
       {{2, 3, 5, 8}, {3, 7, 9, 24}, {1, 61, 67, 32}, {2, 2, 3, 2048}, {2, 9, 5, 520}}, unet_levels},
      {"skip", skip_case, {kPack, kMaxChannels / 2, 2},
       {{2, 2, 2, 8}, {2, 6, 10, 48}, {1, 50, 62, 32}, {1, 4, 6, 512}}, {{0, 128, 128, 64}, {0, 32, 32, 256}}},
      {"head", head_case, kHalf, {{2, 7, 5, 8}, {1, 5, 3, 24}, {2, 41, 47, 32}, {1, 3, 3, 512}}, {{0, 256, 256, 32}}},
      {"fusion", fusion_case, kImage, {{1, 1, 3, 1}, {2, 7, 5, 1}, {2, 48, 56, 1}}, {patch}},
      {"masked_l1", with_code(masked_l1_case), kImage, {{3, 7, 5, 1}, {2, 61, 67, 1}}, {patch}, {small_patch}},
      {"mask_rules", mask_rules_case, kImage, {{3, 7, 5, 1}, {3, 2, 6, 1}, {2, 160, 200, 1}}},
      {"ssim", with_code(ssim_case), kWindow, {{1, 11, 11, 1}, {2, 13, 37, 1}, {1, 35, 44, 1}, {2, 64, 72, 1}}, {patch}},
      {"form_loss", form_loss_case, kWindow, {{1, 35, 44, 1}, {2, 13, 37, 1}, {2, 64, 72, 1}}, {patch}},
      {"cross_entropy", cross_entropy_case, kImage, {{3, 7, 5, 1}, {2, 48, 64, 1}}, {}, {small_patch}},
      {"layer_norm", layer_norm_case, kBlock,
       {{2, 3, 5, 8}, {1, 37, 41, 48}, {2, 9, 7, 64}, {2, 5, 5, 384}, {1, 3, 3, 768}}, {}, block_levels},
      {"square_gate", gate_case<Stencil::Square>, kGate, {{2, 1, 2, 16}, {1, 19, 35, 48}}, {}, hidden_levels},
      {"tall_gate", gate_case<Stencil::Tall>, kGate, {{2, 3, 5, 16}, {2, 33, 18, 80}, {1, 70, 50, 256}}, {}, hidden_levels},
      {"biased_gate", gate_case<Stencil::Simple>, kGate, {{2, 1, 2, 16}, {2, 35, 19, 80}}},
      {"mdta", with_code(mdta_case), kBlock, {{2, 3, 5, 8}, {1, 32, 40, 48}, {1, 4, 4, 264}, {2, 5, 3, 96}}, {}, block_levels},
      {"gated_mdta", gated_mdta_case, kBlock, {{2, 17, 19, 24}, {3, 4, 6, 144}}, {}, block_levels},
      {"deform_conv", with_code(deform_conv_case), kBlock, {{2, 3, 5, 8}, {1, 13, 17, 48}}, {}, {{0, 128, 128, 48}}},
      {"unshuffle", unshuffle_case, {kPack, kMaxChannels / 4, 2}, {{2, 2, 6, 8}, {1, 18, 22, 48}}, {}, {{0, 128, 128, 24}}},
      {"gelu", gelu_case, kAny, {{2, 7, 5, 16}, {1, 40, 33, 48}}, {}, {{0, 128, 128, 48}}},
      {"leaky_relu", leaky_relu_case, kAny, {{2, 7, 5, 16}, {1, 40, 33, 48}}},
      {"patch_loss", patch_loss_case, kOnePack, {{3, 1, 1, 8}, {6, 21, 19, 8}}},
      {"beside_scan", beside_scan_case, kImage, {{2, 7, 5, 1}, {2, 12, 20, 1}}},
      {"modulate", modulate_case, kHalf, {{2, 7, 5, 24}}, {}, {{0, 128, 128, 96}}},
      {"head_gate", head_gate_case, {16, 16}, {{2, 3, 5, 16}, {1, 48, 50, 16}}, {}, {{0, 128, 128, 16}}},
      {"pool_image", pool_case, kOnePack, {{2, 3, 5, 8}}, {}, {{0, 32, 32, 8}}},
      {"add_to_image", add_to_image_case, kOnePack, {{2, 3, 5, 8}}, {}, {{0, 128, 128, 8}}},
      {"stroke_loss", stroke_loss_case<1>, kImage, {{2, 5, 3, 1}}, {}, {small_patch}},
      {"colour_stroke_loss", stroke_loss_case<3>, {1, 1, 1, 1, 3}, {{3, 5, 3, 1}, {6, 37, 52, 1}}},
      {"relu", relu_case, kAny, {{2, 7, 5, 16}}},
      {"max_pool", halve_case<Pooling::Max>, {kPack, kMaxChannels, 1, 2}, {{2, 2, 3, 8}, {2, 19, 34, 64}}},
      {"l2_pool", halve_case<Pooling::L2>, kAny, {{2, 1, 2, 8}, {2, 19, 34, 64}}},
      {"unit_distance", unit_distance_case, kAny, {{2, 7, 5, 64}, {2, 3, 9, 512}}},
      {"row_moments", row_moments_case, kAny, {{2, 7, 5, 8}, {2, 41, 37, 64}}},
      {"interleave", interleave_case, kImage, {{2, 7, 5, 1}}, {patch}},
      {"sample", sample_case, kImage, {{3, 7, 9, 1}}, {patch}},
      {"adamw", adamw_case, kAny, {{1, 7, 5, 24}}, {{0, 32, 32, 944}}},  // at batch 8, as many weights as the U-Net has
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
