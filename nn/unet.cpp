#include "nn/unet.h"

#include "autograd/image_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "kernels/core/error.h"

namespace inkmend {

UNet::Block::Block(const Scope& scope, int inputs, int outputs)
    : name(scope.path()),
      conv1(conv_weight(scope / "conv1", inputs, outputs, 3)),
      norm1(norm_weights(scope / "norm1", outputs)),
      conv2(conv_weight(scope / "conv2", outputs, outputs, 3)),
      norm2(norm_weights(scope / "norm2", outputs)) {}

Normalised UNet::Block::operator()(Tape& t, Var x, bool pool, const Tensor& into) const {
  t.layer(name);
  x = conv(t, x, conv1, 3);
  x = group_norm_relu(t, x, norm1).full;
  x = conv(t, x, conv2, 3);
  return group_norm_relu(t, x, norm2, pool, into);
}

UNet::UNet(const Scope& scope, int inputs, int width, int depth) : width_(width), head_name_((scope / "head").path()) {
  for (int level = 0; level <= depth; ++level) {
    encoder_.emplace_back(scope / "enc" / level, level == 0 ? inputs : width << (level - 1), width << level);
  }
  for (int i = 0; i < depth; ++i) {
    const int channels = width << (depth - 1 - i);
    up_.push_back(up_weights(scope / "up" / i, 2 * channels, channels));
    decoder_.emplace_back(scope / "dec" / i, 2 * channels, channels);
  }
  head_ = head_weights(scope / "head", width);
}

Var UNet::operator()(Tape& t, Var x) const {
  struct Skip {
    Concatenation both;
    Var encoded;
  };
  std::vector<Skip> skips;
  for (size_t level = 0; level < up_.size(); ++level) {
    const Concatenation both(t, {x.shape().n, x.shape().h, x.shape().w, width_ << level});
    const Normalised encoded = encoder_[level](t, std::move(x), true, both.half(0));
    skips.push_back({both, encoded.full});
    x = encoded.pooled;
  }
  x = encoder_.back()(t, std::move(x)).full;
  for (size_t i = 0; i < up_.size(); ++i) {
    t.layer(up_[i].name);
    x = linear(t, x, up_[i].matrix);
    x = pixel_shuffle(t, x, up_[i].bias, skips.back().both.half(1));
    x = skips.back().both.join(t, skips.back().encoded, x);
    skips.pop_back();
    x = decoder_[i](t, std::move(x)).full;
  }
  t.layer(head_name_);
  return sigmoid_head(t, x, head_);
}

namespace {

// One input is the scan, two are the scan and the blank form, and three are a colour scan.
class PlainUNet : public Network {
 public:
  PlainUNet(const Scope& scope, const Settings& settings, int most_inputs = 3)
      : inputs_(settings.whole("in_channels", 1, most_inputs)), unet_(build(scope, settings, inputs_)) {}

  Signature signature() const override {
    return {.input_channels = inputs_ == 3 ? 3 : 1,
            .side_multiple = unet_.side_multiple(),
            .needs_form = inputs_ == 2,
            .sees_blank = inputs_ == 2};
  }
  Var restore(Tape& t, const Batch& batch) const override { return raw(t, batch); }
  void add_loss(Tape& t, const Batch& batch) const override {
    const Var page = raw(t, batch);
    t.layer("loss");
    add_l1_loss(t, 1, page, batch.clean);
  }

 protected:
  Var raw(Tape& t, const Batch& batch) const {
    return unet_(t, interleave(t, batch.images, batch.degraded, inputs_ == 2 ? batch.blank : Tensor{}));
  }

 private:
  static UNet build(const Scope& scope, const Settings& settings, int inputs) {
    const int width = settings.whole("width", kPack, kMaxChannels / 2, kPack), depth = settings.whole("depth", 1, 8);
    if (width << depth > kMaxChannels) {
      fail("model.width {} and model.depth {} give {} channels, over the limit of {}; lower either", width, depth,
           width << depth, kMaxChannels);
    }
    return {scope, inputs, width, depth};
  }

  int inputs_;
  UNet unet_;
};

// The template-guided method: the network's output is kept in the form's fields, and the blank form elsewhere.
class Hybrid final : public PlainUNet {
 public:
  Hybrid(const Scope& scope, const Settings& settings)
      : PlainUNet(scope, settings, 2),
        fusion_(settings.flag("fusion")),
        whole_page_(settings.flag("whole_page")),
        ssim_weight_(settings.weight("ssim_weight")),
        content_weight_(settings.weight("content_weight")) {}

  Signature signature() const override {
    Signature signature = PlainUNet::signature();
    signature.needs_form = true;
    signature.fuses = fusion_;
    signature.learns_whole_page = whole_page_ || !fusion_;
    return signature;
  }
  void add_loss(Tape& t, const Batch& batch) const override {
    const Var page = raw(t, batch);
    t.layer("loss");
    if (!whole_page_) {
      return add_form_loss(t, ssim_weight_, content_weight_, page, batch.clean, fusion_ ? batch.blank : Tensor{},
                           batch.mask);
    }
    add_l1_loss(t, 1, page, batch.clean);
    add_ssim_loss(t, ssim_weight_, page, batch.clean);
    add_l1_loss(t, content_weight_, page, batch.clean, batch.mask, MaskRule::InFields);
  }

 private:
  bool fusion_, whole_page_;
  double ssim_weight_, content_weight_;
};

}  // namespace

std::vector<ModelKind> unet_models() {
  const ModelSpec plain{"unet", {{"in_channels", 1}, {"width", 32}, {"depth", 4}}};
  ModelSpec hybrid{
      "hybrid",
      {{"in_channels", 2}, {"fusion", true}, {"whole_page", false}, {"ssim_weight", 0.5}, {"content_weight", 2.0}}};
  hybrid.settings.insert(plain.settings.begin(), plain.settings.end());
  return {{plain, construct<PlainUNet>}, {hybrid, construct<Hybrid>}};
}

}  // namespace inkmend
