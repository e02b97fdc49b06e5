// An operation that is misused says so when it is recorded.
#include <doctest/doctest.h>

#include "autograd/activation_ops.h"
#include "autograd/attention_ops.h"
#include "autograd/image_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/scaling_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/rig.h"

namespace inkmend {
namespace {

// `build` gets an activation of 2x4x6x16, and images of that size.
void record(const std::function<void(Rig&, Tape&, const Var& x, const Var& image)>& build) {
  Device cpu(DeviceKind::Cpu, DType::F32);
  const Rig plan(cpu, [&](Rig& rig, Tape& t) {
    const Var x = rig.activation({2, 4, 6, 16}), image = rig.image({2, 4, 6, 1});
    build(rig, t, x, image);
  });
}

}  // namespace

#define CHECK_REFUSED(call, words)                                                                                \
  CHECK_THROWS_WITH(record([]([[maybe_unused]] Rig& rig, [[maybe_unused]] Tape& t, [[maybe_unused]] const Var& x, \
                              [[maybe_unused]] const Var& image) { call; }),                                      \
                    doctest::Contains(words))

TEST_CASE("operations refuse images for activations, and unpadded or too many channels") {
  CHECK_REFUSED(conv(t, image, rig.weight(72), 3), "conv: x is 2x4x6x1 in fp32, but must be");
  CHECK_REFUSED((t.layer("first"), gelu(t, input(t.make({1, 2, 2, 12})))), "gelu in first: x is 1x2x2x12");
  CHECK_REFUSED(gelu(t, input(t.make({1, 2, 2, 8}, DType::BF16))), "in bf16, but must be in fp32");
  CHECK_REFUSED(gelu(t, {}), "x is empty");
  CHECK_REFUSED(add_l1_loss(t, 1, x, image.value), "the page has 16 channels, but must be an image");
  CHECK_REFUSED(simple_gate(t, rig.activation({1, 1, 1, 24})), "24 channels, but needs a multiple of 16");
  CHECK_REFUSED(layer_norm(t, rig.activation({1, 1, 1, 776}), rig.weight(1552)), "takes at most 768");
  CHECK_REFUSED(group_norm_relu(t, rig.activation({1, 1, 1, 2056}), rig.weight(4112)), "takes at most 2048");
  CHECK_REFUSED(rig.output(add_bias(t, rig.activation({1, 1, 1, 2056}), rig.weight(2056))), "takes at most 2048");
  CHECK_REFUSED(interleave(t, 1, rig.constant({9, 4, 6, 1})), "9 channels, but takes at most 8");
  CHECK_REFUSED(x.value.channels(4, 8), "no whole packs");
}

TEST_CASE("operations refuse arguments whose shapes differ") {
  CHECK_REFUSED(linear(t, x, rig.weight(8 * 16), x), "the residual is 2x4x6x16, but must be 2x4x6x8");
  CHECK_REFUSED(add_to_image(t, image.value, x), "x is 2x4x6x16, but must be 2x4x6x8");
  CHECK_REFUSED(add_to_image(t, image.value, rig.activation({2, 2, 3, 8})), "the image is 2x4x6x1");
  CHECK_REFUSED(interleave(t, 3, image.value), "not those of 3 images");
  CHECK_REFUSED(beside_scan(t, {image}, rig.constant({1, 4, 6, 1})), "a page is 2x4x6x1");
  CHECK_REFUSED(fuse(t, image, {}, image.value), "the blank is empty");
  CHECK_REFUSED(add_l1_loss(t, 1, image, rig.constant({6, 4, 6, 1})), "its target is 6x4x6x1");
  CHECK_REFUSED(add_l1_loss(t, 1, image, image.value, rig.constant({2, 6, 4, 1})), "beside its mask");
  CHECK_REFUSED(add_ssim_loss(t, 1, image, rig.constant({2, 6, 4, 1})), "its target is 2x6x4x1");
  CHECK_REFUSED(add_form_loss(t, 1, 1, image, image.value, {}, {}), "the mask is empty");
  CHECK_REFUSED(add_patch_loss(t, 1, x, rig.weight(1), 1), "must be 2x4x6x8");
  CHECK_REFUSED(pixel_shuffle(t, x, {}, t.make({2, 4, 6, 8})), "must be 2x8x12x8");
  CHECK_REFUSED(pixel_unshuffle(t, x, 32), "32 channels are not four times 16");
  CHECK_REFUSED(copy(t, x, t.make({2, 4, 6, 8})), "its destination is 2x4x6x8");
  CHECK_REFUSED(Concatenation(t, x.shape()).join(t, x, x), "written to half(0) and half(1)");
  CHECK_REFUSED(transposed_attention(t, x, {}, {}, x), "qkv is 2x4x6x16, but must be 2x4x6x48");
  CHECK_REFUSED(deform_samples(t, x, x, rig.weight(24)), "the tensor of offsets is 2x4x6x16");
  CHECK_REFUSED(modulate(t, x, x, rig.weight(32), 1), "must be 2x4x6x32");
  CHECK_REFUSED(pool_image(t, image, {2, 1, 3, 8}), "the image is 2x4x6x1, but must be 2x2x6x1");
  CHECK_REFUSED((rig.output(x), t.add_gradient(x.gradient, t.make({1, 4, 6, 16}))), "gradients are 2x4x6x16");
}

TEST_CASE("operations refuse weights of another layer's size") {
  CHECK_REFUSED(conv(t, x, rig.weight(8 * 9 * 8), 3), "not declared for 9 taps of 16 channels");
  CHECK_REFUSED(linear(t, x, Weight{}), "not declared for");
  CHECK_REFUSED(transposed_conv(t, x, rig.weight(8 * 16 * 8), 4, 2), "not declared for 16 taps of 16 channels");
  CHECK_REFUSED(leaky_relu(t, x, rig.weight(8)), "the bias must be 16 values, but 8 were declared");
  CHECK_REFUSED(group_norm_relu(t, x, rig.weight(16)), "must be 32 values");
  CHECK_REFUSED(sigmoid_head(t, x, rig.weight(9)), "must be 24 values");
  CHECK_REFUSED(scaled_linear(t, x, {rig.weight(256), {}}, rig.weight(16), x), "the bias must be 16 values");
  CHECK_REFUSED(channel_attention(t, x, {rig.weight(128), {}}), "its matrix must be 256 values");
  CHECK_REFUSED(gated_filter(t, x, {Stencil::Tall, rig.weight(9 * 16)}), "the filter must be 384 values");
  CHECK_REFUSED(head_gate(t, x, rig.weight(16 * 8), 1), "not declared for");
}

TEST_CASE("operations refuse what their kernels cannot do") {
  CHECK_REFUSED(conv(t, x, rig.weight(8 * 16 * 16), 4, 4), "cannot shrink 6x4 pixels 4 times");
  CHECK_REFUSED(conv(t, x, rig.weight(8 * 9 * 16), 3, 2), "cannot be padded evenly");
  CHECK_REFUSED(pixel_unshuffle(t, rig.activation({1, 3, 2, 8}), 32), "cannot shrink 2x3 pixels");
  CHECK_REFUSED(group_norm_relu(t, rig.activation({1, 2, 3, 8}), rig.weight(16), true), "cannot shrink 3x2 pixels");
  CHECK_REFUSED(rig.output(group_norm_relu(t, x, rig.weight(32), true).pooled), "its full one is not");
  CHECK_REFUSED(transposed_attention(t, rig.activation({2, 4, 6, 48}), {4, {}, {}, {}}, {}, x),
                "4 heads cut 16 channels");
  CHECK_REFUSED(gated_filter(t, x, {Stencil::Cross, rig.weight(160)}), "the cross has no gate");
  CHECK_REFUSED(add_l1_loss(t, 1, input(image.value), image.value), "gets an input");
}

TEST_CASE("LayerNorm of an input learns as that of any activation") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  const auto affine_gradient = [&](bool of_input) {
    return Rig::run(cpu,
                    [=](Rig& rig, Tape& t) {
                      const Var x = rig.activation({1, 3, 2, 8});
                      rig.output(layer_norm(t, of_input ? input(x.value) : x, rig.weight(16)));
                    })
        .gradients[1];
  };
  CHECK(affine_gradient(true) == affine_gradient(false));
}

}  // namespace inkmend
