// NAFNet (Chen et al., "Simple Baselines for Image Restoration"), with the tensor names of its published checkpoints.
#include <fmt/core.h>

#include "autograd/attention_ops.h"
#include "autograd/image_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/scaling_ops.h"
#include "kernels/layer_norm/layer_norm.h"
#include "nn/layers.h"
#include "nn/network.h"

namespace inkmend {
namespace {

constexpr int kMaxLevels = 6, kMaxBlocks = 64;
constexpr float kEpsilon = 1e-6F;

Affine biased_conv(const Scope& scope, int inputs, int outputs, int size) {
  return {conv_weight(scope, inputs, outputs, size),
          bias_weight(scope, outputs, Initial::for_fan_in(int64_t{inputs} * size * size))};
}

// A 2×2 convolution of stride 2 is a linear map of the unshuffled pixels, whose order is that of its weights.
Affine down_weights(const Scope& scope, int channels) {
  const Initial initial = Initial::for_fan_in(int64_t{4} * channels);
  const Weight matrix = scope.reserve(int64_t{8} * channels * channels);
  scope.name("weight", {int64_t{2} * channels, channels, 2, 2}, matrix.offset, initial);
  return {matrix, bias_weight(scope, 2 * channels, initial)};
}

// The filter's gate takes its two halves of c channels in alternating places, so the two layers before it give them so.
Affine alternating_map(const Scope& scope, int64_t c) {
  const Affine map{scope.reserve(2 * c * c), scope.reserve(2 * c)};
  scope.name("weight", {2 * c, c, 1, 1}, map.matrix.offset, Initial::for_fan_in(c), {{2, c}, {c, 2 * c}, {c, 1}});
  scope.name("bias", {2 * c}, map.bias.offset, Initial::for_fan_in(c), {{2, 1}, {c, 2}});
  return map;
}

Filter alternating_filter(const Scope& scope, int64_t c) {
  constexpr int kTaps = tap_count(Stencil::Simple);
  const Weight rows = scope.reserve(2 * c * weight_rows(Stencil::Simple));
  scope.name("weight", {2 * c, 1, 3, 3}, rows.offset, Initial::for_fan_in(kTaps), {{2, 1}, {c, 2}, {kTaps, 2 * c}});
  scope.name("bias", {2 * c}, rows.offset + 2 * c * kTaps, Initial::for_fan_in(kTaps), {{2, 1}, {c, 2}});
  return {Stencil::Simple, rows};
}

class Block {
 public:
  Block(const Scope& scope, int channels) : name_(scope.path()) {
    const int64_t c = channels;
    const auto scale = [&](const char* name) {
      const Weight weight = scope.reserve(c);
      scope.name(name, {1, c, 1, 1}, weight.offset, {});
      return weight;
    };
    norm1_ = norm_weights(scope / "norm1", channels);
    conv1_ = alternating_map(scope / "conv1", c);
    conv2_ = alternating_filter(scope / "conv2", c);
    sca_ = biased_conv(scope / "sca" / 1, channels, channels, 1);
    conv3_ = biased_conv(scope / "conv3", channels, channels, 1);
    beta_ = scale("beta");
    norm2_ = norm_weights(scope / "norm2", channels);
    conv4_ = biased_conv(scope / "conv4", channels, 2 * channels, 1);
    conv5_ = biased_conv(scope / "conv5", channels, channels, 1);
    gamma_ = scale("gamma");
  }

  Var operator()(Tape& t, Var x) const {
    t.layer(name_ + ".attn");
    x = t.recomputable(x, [this](Tape& tape, const Var& in) {
      Var hidden = linear(tape, layer_norm(tape, in, norm1_, kEpsilon), conv1_);
      hidden = gated_filter(tape, hidden, conv2_);
      hidden = channel_attention(tape, hidden, sca_);
      return scaled_linear(tape, hidden, conv3_, beta_, in);
    });
    t.layer(name_ + ".ffn");
    return t.recomputable(x, [this](Tape& tape, const Var& in) {
      Var hidden = linear(tape, layer_norm(tape, in, norm2_, kEpsilon), conv4_);
      hidden = simple_gate(tape, hidden);
      return scaled_linear(tape, hidden, conv5_, gamma_, in);
    });
  }

 private:
  std::string name_;
  Weight norm1_, beta_, norm2_, gamma_;
  Affine conv1_, sca_, conv3_, conv4_, conv5_;
  Filter conv2_{};
};

struct Stage {
  std::vector<Block> blocks;

  Stage(const Scope& scope, int channels, int count) {
    for (int i = 0; i < count; ++i) blocks.emplace_back(scope / i, channels);
  }
  Var operator()(Tape& t, Var x) const {
    for (const Block& block : blocks) x = block(t, std::move(x));
    return x;
  }
};

class NafNet final : public Network {
 public:
  NafNet(const Scope& scope, const Settings& settings) : channels_(settings.channels("channels")) {
    const int levels = settings.length("encoder_blocks", 1, kMaxLevels);
    const std::vector<int> encoder = settings.list("encoder_blocks", levels, 0, kMaxBlocks);
    const std::vector<int> decoder = settings.list("decoder_blocks", levels, 0, kMaxBlocks);
    const int width = settings.whole("width", kPack, kMaxLayerNormChannels >> levels, kPack);
    intro_ = biased_conv(scope / "intro", channels_, width, 3);
    for (int i = 0; i < levels; ++i) {
      encoders_.emplace_back(scope / "encoders" / i, width << i, encoder[i]);
      downs_.push_back(down_weights(scope / "downs" / i, width << i));
    }
    middle_.emplace(scope / "middle_blks", width << levels, settings.whole("middle_blocks", 0, kMaxBlocks));
    for (int i = 0; i < levels; ++i) {
      const int c = width << (levels - 1 - i);
      ups_.push_back(conv_weight(scope / "ups" / i / 0, 2 * c, 4 * c, 1));
      decoders_.emplace_back(scope / "decoders" / i, c, decoder[i]);
    }
    ending_ = biased_conv(scope / "ending", width, channels_, 3);
  }

  Signature signature() const override {
    return {.input_channels = channels_, .output_channels = channels_, .side_multiple = 1 << downs_.size()};
  }

  Var restore(Tape& t, const Batch& batch) const override {
    t.layer("intro");
    Var x = add_bias(t, conv(t, interleave(t, batch.images, batch.degraded), intro_.matrix, 3), intro_.bias);
    std::vector<Var> skips;  // unshuffled, so that each rides on the product of its way up
    for (size_t i = 0; i < downs_.size(); ++i) {
      x = encoders_[i](t, std::move(x));
      t.layer(fmt::format("downs.{}", i));
      x = skips.emplace_back(pixel_unshuffle(t, x, 4 * x.shape().c));
      x = linear(t, x, downs_[i]);
    }
    x = (*middle_)(t, std::move(x));
    for (size_t i = 0; i < ups_.size(); ++i) {
      t.layer(fmt::format("ups.{}", i));
      x = linear(t, x, ups_[i], skips.back());
      skips.pop_back();
      const Shape s = x.shape();
      x = pixel_shuffle(t, x, {}, t.make({s.n, 2 * s.h, 2 * s.w, s.c / 4}));
      x = decoders_[i](t, std::move(x));
    }
    t.layer("ending");
    return add_to_image(t, batch.degraded, add_bias(t, conv(t, x, ending_.matrix, 3), ending_.bias));
  }

  void add_loss(Tape& t, const Batch& batch) const override {
    const Var restored = restore(t, batch);
    t.layer("loss");
    add_l1_loss(t, 1, restored, batch.clean);
  }

 private:
  int channels_;
  Affine intro_, ending_;
  std::vector<Stage> encoders_, decoders_;
  std::optional<Stage> middle_;
  std::vector<Affine> downs_;
  std::vector<Weight> ups_;
};

}  // namespace

std::vector<ModelKind> nafnet_models() {
  using List = std::vector<int64_t>;
  const ModelSpec defaults{"nafnet",
                           {{"channels", 1},
                            {"width", 32},
                            {"encoder_blocks", List{2, 2, 4, 8}},
                            {"middle_blocks", 12},
                            {"decoder_blocks", List{2, 2, 2, 2}}}};
  return {{defaults, construct<NafNet>}};
}

}  // namespace inkmend
