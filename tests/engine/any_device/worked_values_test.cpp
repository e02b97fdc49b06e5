// The back ends share their formulas, so each is also held to values worked out by hand.
#include "autograd/activation_ops.h"
#include "autograd/attention_ops.h"
#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/rig.h"
#include "kernels/deform/deform.h"
#include "kernels/layout/layout.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {
namespace {

Computed run_in_float32(const Rig::Build& build) {
  Device device(kind_under_test(), DType::F32);
  return Rig::run(device, build);
}

// Each value stands for a pixel of eight equal channels.
Floats in_all_channels(const Floats& pixels) {
  Floats values;
  for (const float pixel : pixels) values.insert(values.end(), kPack, pixel);
  return values;
}

Computed ssim_of_flat(float x, float y) {
  return run_in_float32([=](Rig& rig, Tape& t) {
    add_ssim_loss(t, 1, rig.image({1, 32, 32, 1}, Floats(1024, x)), rig.constant({1, 32, 32, 1}, Floats(1024, y)));
  });
}

}  // namespace

DEVICE_TEST("kernels", "GroupNorm resolves a small variance about a large mean") {
  Floats x, expected;
  for (int i = 0; i < 1024; ++i) {
    x.push_back(i % 2 == 0 ? 999.875F : 1000.125F);
    expected.push_back(i % 2 == 0 ? 2 - 0.99968F : 2 + 0.99968F);  // a bias of 2 lifts both over the ReLU
  }
  const Computed outcome = run_in_float32([&](Rig& rig, Tape& t) {
    const Var input = rig.activation({1, 32, 32, 8}, in_all_channels(x));
    rig.output(group_norm_relu(t, input, rig.weight(16, in_all_channels({1, 2}))).full);
  });
  CHECK(largest_error(outcome.outputs[0], in_all_channels(expected)) <= 1e-5);
}

DEVICE_TEST("kernels", "of equal maxima, the first in row order gets the pool's gradient") {
  // With no variance, dx = (g − mean of g)/√eps.
  const float gain = 1 / std::sqrt(1e-5F);
  const Computed outcome = run_in_float32([&](Rig& rig, Tape& t) {
    const Var x = rig.activation({1, 2, 2, 8}, Floats(32, 5));
    const Normalised y = group_norm_relu(t, x, rig.weight(16, Floats(16, 1)), true);
    rig.output(y.full, Floats(32, 0));
    rig.output(y.pooled, Floats(8, 1));
  });
  CHECK(relative_error(outcome.gradients[0], in_all_channels({0.75F * gain, -gain / 4, -gain / 4, -gain / 4})) <= 1e-6);
}

DEVICE_TEST("kernels", "masked L1 follows its rule, and an empty mask gives zeros") {
  const auto l1 = [](MaskRule rule, const Floats& mask) {
    return run_in_float32([&](Rig& rig, Tape& t) {
      const Shape s{1, 1, 3, 1};
      const Var a = rig.image(s, {0.5F, 0.25F, 1});
      add_l1_loss(t, 2, a, rig.constant(s, {1, 0, 0}), rig.constant(s, mask), rule);
    });
  };
  const Floats master{0, 127 / 255.0F, 1};
  CHECK(l1(MaskRule::OffStructure, master).loss == 1.5F);
  CHECK(l1(MaskRule::OffStructure, master).gradients[0] == Floats{-1, 0, 1});
  CHECK(l1(MaskRule::InFields, master).gradients[0] == Floats{0, 0, 2});
  CHECK(l1(MaskRule::AsWeights, {0.25F, 0.5F, 0}).loss == 0.5F);  // Σ m is under 1
  CHECK(l1(MaskRule::AsWeights, {0, 0, 0}).loss == 0);
  CHECK(l1(MaskRule::AsWeights, {0, 0, 0}).gradients[0] == Floats{0, 0, 0});
  const Computed in_whole_packs = run_in_float32([](Rig& rig, Tape& t) {
    const Shape s{1, 8, 8, 1};
    const Var a = rig.image(s);
    const Tensor b = rig.constant(s);
    add_l1_loss(t, 1, a, b, rig.constant(s, Floats(64, 0)));
  });
  CHECK(in_whole_packs.loss == 0);
  CHECK(in_whole_packs.gradients[0] == Floats(64, 0));
}

DEVICE_TEST("kernels", "SSIM of flat images") {
  const Computed nearly_equal = ssim_of_flat(0.9F, 0.9F + 1e-7F);
  CHECK(nearly_equal.loss >= 0);
  CHECK(nearly_equal.loss <= 0.001);
  CHECK(largest_error(nearly_equal.gradients[0], Floats(1024, 0)) <= 1e-4);
  CHECK(std::abs(1 - ssim_of_flat(0.5F, 0.6F).loss - 0.9836) <= 5e-5);
}

DEVICE_TEST("kernels", "fusion keeps the network in fields and the blank elsewhere") {
  const Computed outcome = run_in_float32([](Rig& rig, Tape& t) {
    const Shape s{1, 1, 3, 1};
    const Var raw = rig.image(s, {0.25F, 0.25F, 0.25F});
    rig.output(fuse(t, raw, rig.constant(s, {1, 1, 1}), rig.constant(s, {0, 0.5F, 1})), {4, 4, 4});
  });
  CHECK(outcome.outputs[0] == Floats{1, 0.625F, 0.25F});
  CHECK(outcome.gradients[0] == Floats{0, 2, 4});
}

DEVICE_TEST("kernels", "the one-pass form loss equals its parts, with fusion and without") {
  for (const bool fusion : {true, false}) {
    const auto loss = [&](bool in_parts) {
      return run_in_float32([&](Rig& rig, Tape& t) {
        const Shape s{2, 35, 45, 1};
        const Var raw = rig.image(s);
        const Tensor clean = rig.constant(s), blank = rig.constant(s), mask = rig.constant(s);
        if (!in_parts) return add_form_loss(t, 0.5, 2, raw, clean, fusion ? blank : Tensor{}, mask);
        const Var page = fusion ? fuse(t, raw, blank, mask) : raw;
        add_l1_loss(t, 1, page, clean, mask, MaskRule::OffStructure);
        add_ssim_loss(t, 0.5, page, clean);
        add_l1_loss(t, 2, raw, clean, mask, MaskRule::InFields);
      });
    };
    const Computed whole = loss(false), parts = loss(true);
    CHECK(relative_error({whole.loss}, {parts.loss}) <= 1e-6);
    CHECK(relative_error(whole.gradients[0], parts.gradients[0]) <= 1e-6);
  }
}

DEVICE_TEST("kernels", "deformable sampling takes (dy, dx), is zero outside, and has right-hand slopes") {
  struct Sample {
    float value, ddy, ddx;
  };
  // One tap, by default the centre, of one pixel of the image 1 … 9.
  const auto sample = [](int pixel, float dy, float dx, int tap = 4) {
    const int offset = pixel * kOffsetChannels + 2 * tap, column = (pixel * kDeformTaps + tap) * kPack;
    Floats offsets(9 * kOffsetChannels), seed(9 * kDeformTaps * kPack);
    offsets[offset] = dy, offsets[offset + 1] = dx, seed[column] = 1;
    const Computed outcome = run_in_float32([&](Rig& rig, Tape& t) {
      const Var x = rig.activation({1, 3, 3, 8}, in_all_channels({1, 2, 3, 4, 5, 6, 7, 8, 9}));
      const Var moves = rig.activation({1, 3, 3, kOffsetChannels}, offsets);
      rig.output(deform_samples(t, x, moves, rig.weight(kOffsetChannels, Floats(kOffsetChannels))), seed);
    });
    return Sample{outcome.outputs[0][column], outcome.gradients[1][offset], outcome.gradients[1][offset + 1]};
  };
  CHECK(sample(0, 0, 1).value == 2);
  CHECK(sample(0, 1, 0).value == 4);
  CHECK(sample(0, -0.5F, 0).value == 0.5F);
  CHECK(sample(0, -1, 0).value == 0);
  CHECK(sample(0, 3e30F, -3e30F).value == 0);
  CHECK(sample(8, 0, 0.25F).value == 6.75F);
  CHECK(sample(8, 0, 0.25F).ddx == -9);
  CHECK(sample(0, 0, 0).ddy == 3);
  CHECK(sample(0, 0, 0).ddx == 1);
  CHECK(sample(4, 0, 0, 1).value == 2);  // taps count by rows
  CHECK(sample(4, 0, 0, 3).value == 4);
  CHECK(sample(4, 0, 1, 1).value == 3);
}

DEVICE_TEST("models", "attention over 256x256 pixels survives a q of zeros and of ones") {
  const Shape s{1, 256, 256, 8};
  // k is −1 in the first channel and 1 in the rest; v is 1 in the first and 0 in the rest. So y is the first weight.
  const auto first_weight = [&](float q) {
    Floats pixel = in_all_channels({q, 1, 0}), qkv, centre_tap(9 * 24), identity(64);
    pixel[8] = -1, pixel[16] = 1;
    for (int i = 0; i < s.area(); ++i) qkv.insert(qkv.end(), pixel.begin(), pixel.end());
    std::fill_n(centre_tap.begin() + 4 * 24, 24, 1.0F);
    for (int i = 0; i < 8; ++i) identity[9 * i] = 1;
    Device device(kind_under_test());
    const Computed outcome = Rig::run(device, [&](Rig& rig, Tape& t) {
      const Var x = rig.activation(s.with_channels(24), qkv), residual = rig.activation(s, Floats(s.size()));
      const AttentionWeights weights{
          1, {Stencil::Square, rig.weight(9 * 24, centre_tap)}, rig.weight(1, {1}), rig.weight(64, identity)};
      rig.output(transposed_attention(t, x, weights, {}, residual));
    });
    for (const Floats& gradient : outcome.gradients) CHECK(largest_error(gradient, gradient) == 0);  // all finite
    return outcome.outputs[0].back();
  };
  CHECK(first_weight(0) == 0.125F);
  CHECK(relative_error({first_weight(1)}, {1 / (1 + 7 * std::exp(2.0F))}) <= 0x1p-8);  // the cosines are −1 and 1
}

DEVICE_TEST("kernels", "GELU is the erf form") {
  const Floats x = noise(800, 1, 0, 7);
  Floats expected, slopes;
  for (const double value : x) {
    const double below = std::erfc(-value / std::sqrt(2)) / 2;
    expected.push_back(static_cast<float>(value * below));
    slopes.push_back(static_cast<float>(below + value * std::exp(-value * value / 2) / std::sqrt(2 * M_PI)));
  }
  const Computed outcome = run_in_float32([&](Rig& rig, Tape& t) {
    rig.output(gelu(t, rig.activation({1, 10, 10, 8}, x)), Floats(800, 1));
  });
  CHECK(largest_error(outcome.outputs[0], expected) <= 1e-6);
  CHECK(largest_error(outcome.gradients[0], slopes) <= 1e-6);
}

DEVICE_TEST("kernels", "rounding to bf16 goes to nearest, ties to even, and keeps NaN") {
  Device device(kind_under_test());
  const Buffer from = device.upload(std::vector<uint32_t>{0x3F808000, 0x3F818000, 0x3F808001, 0xBF807FFF, 0x7F7FFFFF,
                                                          0x80000000, 0x7FFFFFFF, 0x7F800001});
  const Buffer to = device.allocate(16);
  run_on(device.backend(), Convert{DType::F32, DType::BF16, from.get(), to.get(), 8});
  CHECK(device.download<uint16_t>(to.get(), 8) ==
        std::vector<uint16_t>{0x3F80, 0x3F82, 0x3F81, 0xBF80, 0x7F80, 0x8000, 0x7FFF, 0x7FFF});
}

}  // namespace inkmend
