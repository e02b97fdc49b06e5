// Restormer, which with the switches dcle, directional, multiscale and sapm is DocRestormer.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "autograd/image_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/stroke_ops.h"
#include "kernels/core/error.h"
#include "kernels/layer_norm/layer_norm.h"
#include "nn/restormer_block.h"
#include "nn/stroke_layers.h"
#include "nn/unet.h"

namespace inkmend {
namespace {

constexpr int kLevels = 4, kMaxBlocks = 64;

struct Stage {
  std::vector<RestormerBlock> blocks;
  std::optional<Adapter> adapter;
};

class Restormer final : public Network {
 public:
  Restormer(const Scope& scope, const Settings& settings)
      : channels_(settings.channels("channels")),
        alpha_(static_cast<float>(settings.weight("alpha"))),
        bce_weight_(settings.weight("stroke_weight") * settings.weight("bce_weight")),
        masked_weight_(settings.weight("stroke_weight") * settings.weight("masked_weight")),
        first_stage_(settings.weight("first_stage")) {
    if (first_stage_ > 1) fail("model.first_stage is {}, but must be from 0 to 1", first_stage_);
    const int width = settings.whole("width", kPack, kMaxLayerNormChannels >> (kLevels - 1), kPack);
    const std::vector<int> blocks = settings.list("blocks", kLevels, 0, kMaxBlocks);
    const std::vector<int> heads = settings.list("heads", kLevels, 1, width);
    const BlockStyle style{settings.flag("directional"), settings.flag("multiscale")};
    const int stroke_width = settings.whole("stroke_width", kPack, 256, kPack);
    if (settings.flag("sapm")) stroke_.emplace(scope / "stroke", channels_, stroke_width, 2);

    const auto stage = [&](const std::string& name, int channels, int count, int head_count, bool adapted) {
      if (channels % (head_count * kPack) != 0) {
        fail("model.heads cuts the {} channels of {} into {}, but each head needs a multiple of {}", channels, name,
             head_count, kPack);
      }
      Stage made;
      if (adapted && stroke_) made.adapter.emplace(scope / "adapter" / name, channels, head_count);
      for (int i = 0; i < count; ++i) made.blocks.emplace_back(scope / name / i, channels, head_count, style);
      return made;
    };
    embed_ = conv_weight(scope / "patch_embed" / "proj", channels_, width, 3);
    if (settings.flag("dcle")) dcle_.emplace(scope / "dcle", width);
    for (int i = 0; i < kLevels - 1; ++i) {
      const int c = width << i, n = i + 1;
      levels_[i].encoder = stage(fmt::format("encoder_level{}", n), c, blocks[i], heads[i], false);
      levels_[i].down = conv_weight(scope / fmt::format("down{}_{}.body.0", n, n + 1), c, c / 2, 3);
    }
    latent_ = stage("latent", width << (kLevels - 1), blocks.back(), heads.back(), false);
    for (int i = kLevels - 2; i >= 0; --i) {
      const int c = width << i, n = i + 1;
      levels_[i].up = conv_weight(scope / fmt::format("up{}_{}.body.0", n + 1, n), 2 * c, 4 * c, 3);
      if (i > 0) levels_[i].reduce = conv_weight(scope / fmt::format("reduce_chan_level{}", n), 2 * c, c, 1);
      levels_[i].decoder = stage(fmt::format("decoder_level{}", n), i > 0 ? c : 2 * c, blocks[i], heads[i], true);
    }
    refinement_ = stage("refinement", 2 * width, settings.whole("refinement", 0, kMaxBlocks), heads[0], true);
    output_ = conv_weight(scope / "output", 2 * width, channels_, 3);
  }

  Signature signature() const override {
    return {.input_channels = channels_, .output_channels = channels_, .side_multiple = 1 << (kLevels - 1)};
  }

  int64_t first_stage_steps(int64_t steps) const override {
    // The small term keeps a product such as 0.6 × 5 from rounding up to the next step.
    return stroke_ ? static_cast<int64_t>(std::ceil(first_stage_ * static_cast<double>(steps) - 1e-6)) : 0;
  }

  Var restore(Tape& t, const Batch& batch) const override { return forward(t, batch).restored; }

  void add_loss(Tape& t, const Batch& batch) const override {
    const Outputs out = forward(t, batch);
    t.layer("loss");
    add_l1_loss(t, 1, out.restored, batch.clean);
    if (!stroke_) return;
    const Tensor target = stroke_target(t, batch.clean, batch.images);
    add_cross_entropy_loss(t, bce_weight_, out.prior, target);
    add_l1_loss(t, masked_weight_, out.restored, batch.clean, target);
  }

 private:
  struct Level {
    Stage encoder, decoder;
    Weight down, up, reduce;
  };
  struct Outputs {
    Var restored, prior;
  };

  Outputs forward(Tape& t, const Batch& batch) const {
    const Var image = interleave(t, batch.images, batch.degraded);
    const Var prior = stroke_ ? (*stroke_)(t, image) : Var{};
    // At α = 0 an adapter changes nothing and gets no gradient, so it is not run.
    const bool adapting = alpha_ != 0 && !batch.first_stage;
    const auto run = [&](const Stage& stage, Var x) {
      Adapter::Adapted in{std::move(x), {}};
      if (stage.adapter && adapting) in = (*stage.adapter)(t, in.x, prior, alpha_);
      for (const RestormerBlock& block : stage.blocks) in.x = block(t, std::move(in.x), in.gate);
      return in.x;
    };

    t.layer("patch_embed");
    Var x = conv(t, image, embed_, 3);
    if (dcle_) x = (*dcle_)(t, x);
    std::vector<Var> skips;
    for (const Level& level : levels_) {
      const Var& encoded = skips.emplace_back(run(level.encoder, std::move(x)));
      t.layer(fmt::format("down{}_{}", skips.size(), skips.size() + 1));
      x = pixel_unshuffle(t, conv(t, encoded, level.down, 3), 2 * encoded.shape().c);
    }
    x = run(latent_, std::move(x));
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      t.layer(fmt::format("up{}_{}", skips.size() + 1, skips.size()));
      x = upsample_beside(t, conv(t, x, level->up, 3), skips.back());
      skips.pop_back();
      if (level->reduce.count > 0) x = linear(t, x, level->reduce);
      x = run(level->decoder, std::move(x));
    }
    x = run(refinement_, std::move(x));
    t.layer("output");
    return {add_to_image(t, batch.degraded, conv(t, x, output_, 3)), prior};
  }

  // [pixel_shuffle(x), skip]. The skip is copied, since cuDNN has also read it, and needs it dense.
  static Var upsample_beside(Tape& t, const Var& x, const Var& skip) {
    const Concatenation both(t, skip.shape());
    const Var up = pixel_shuffle(t, x, {}, both.half(0));
    return both.join(t, up, copy(t, skip, both.half(1)));
  }

  int channels_;
  float alpha_;
  double bce_weight_, masked_weight_, first_stage_;
  std::optional<UNet> stroke_;
  Weight embed_, output_;
  std::optional<DeformableEnhancer> dcle_;
  std::array<Level, kLevels - 1> levels_;
  Stage latent_, refinement_;
};

}  // namespace

std::vector<ModelKind> restormer_models() {
  using List = std::vector<int64_t>;
  const ModelSpec defaults{"restormer",
                           {{"channels", 1},
                            {"width", 48},
                            {"blocks", List{4, 6, 6, 8}},
                            {"refinement", 4},
                            {"heads", List{1, 2, 4, 8}},
                            {"dcle", false},
                            {"directional", false},
                            {"multiscale", false},
                            {"sapm", false},
                            {"stroke_width", 16},
                            {"alpha", 0.1},
                            {"stroke_weight", 0.1},
                            {"bce_weight", 1.0},
                            {"masked_weight", 1.0},
                            {"first_stage", 0.6}}};
  return {{defaults, construct<Restormer>}};
}

}  // namespace inkmend
