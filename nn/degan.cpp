// DE-GAN: a U-shaped generator, trained against a discriminator that judges its pages patch by patch beside the scan.
#include "autograd/activation_ops.h"
#include "autograd/image_ops.h"
#include "autograd/layout_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "nn/layers.h"
#include "nn/network.h"

namespace inkmend {
namespace {

constexpr int kSize = 4, kStride = 2;  // of the convolutions that change the resolution
constexpr int kDoublings = 2;          // of the width, on the way down
constexpr int kDiscriminatorDepth = 4;
constexpr double kL1Weight = 100;

int width_at(int width, int level) { return width << std::min(level, kDoublings); }

struct BiasedConv {
  std::string name;
  Weight weight, bias;

  BiasedConv(const Scope& scope, int inputs, int outputs, int size)
      : name(scope.path()), weight(conv_weight(scope, inputs, outputs, size)), bias(scope.reserve(outputs)) {
    scope.name("bias", {outputs}, bias.offset, Initial::for_fan_in(inputs * size * size));
  }

  Var halve(Tape& t, const Var& x) const {
    t.layer(name);
    return leaky_relu(t, conv(t, x, weight, kSize, kStride), bias);
  }
};

// A convolution between two resolutions, in either direction, and the norm of its result.
struct NormedConv {
  std::string name;
  Weight weight, norm;

  NormedConv(const Scope& scope, int fine, int coarse, int outputs)
      : name(scope.path()),
        weight(conv_weight(scope / "conv", fine, coarse, kSize)),
        norm(norm_weights(scope / "norm", outputs)) {}
};

class Generator {
 public:
  Generator(const Scope& scope, int width, int depth) : first_(scope / "down" / 0 / "conv", 1, width, kSize) {
    for (int level = 1; level < depth; ++level) {
      down_.emplace_back(scope / "down" / level, width_at(width, level - 1), width_at(width, level),
                         width_at(width, level));
    }
    int channels = width_at(width, depth - 1);
    for (int level = depth - 2; level >= 0; --level) {
      up_.emplace_back(scope / "up" / (depth - 2 - level), width_at(width, level), channels, width_at(width, level));
      channels = 2 * width_at(width, level);
    }
    last_ = conv_weight(scope / "last", kPack, channels, kSize);
    head_ = head_weights(scope / "head", kPack);
  }

  int side_multiple() const { return 2 << down_.size(); }

  Var operator()(Tape& t, const Batch& batch) const {
    Var x = first_.halve(t, interleave(t, batch.images, batch.degraded));
    std::vector<Var> skips;
    for (const NormedConv& layer : down_) {
      t.layer(layer.name);
      skips.push_back(x);
      x = group_norm_relu(t, conv(t, x, layer.weight, kSize, kStride), layer.norm).full;
    }
    for (const NormedConv& layer : up_) {
      t.layer(layer.name);
      const Concatenation both(t, skips.back().shape());
      x = group_norm_relu(t, transposed_conv(t, x, layer.weight, kSize, kStride), layer.norm, false, both.half(1)).full;
      x = both.join(t, copy(t, skips.back(), both.half(0)), x);
      skips.pop_back();
    }
    t.layer("head");
    return sigmoid_head(t, transposed_conv(t, x, last_, kSize, kStride), head_);
  }

 private:
  BiasedConv first_;
  std::vector<NormedConv> down_, up_;
  Weight last_, head_;
};

class Discriminator {
 public:
  Discriminator(const Scope& scope, int width) {
    for (int level = 0; level < kDiscriminatorDepth; ++level) {
      layers_.emplace_back(scope / level, level == 0 ? 2 : width_at(width, level - 1), width_at(width, level), kSize);
    }
    layers_.emplace_back(scope / kDiscriminatorDepth, width_at(width, kDiscriminatorDepth - 1), 1, 3);
    weights_ = scope.adversary_from(layers_.front().weight);
  }

  Weight weights() const { return weights_; }

  // Of its verdicts on pages beside their scans, of which the first `real` should be called real and the rest fake.
  void add_loss(Tape& t, double weight, Var x, int real) const {
    for (int level = 0; level < kDiscriminatorDepth; ++level) x = layers_[level].halve(t, x);
    t.layer(layers_.back().name);
    add_patch_loss(t, weight, conv(t, x, layers_.back().weight, 3), layers_.back().bias, real);
  }

 private:
  std::vector<BiasedConv> layers_;
  Weight weights_;
};

class DeGan final : public Network {
 public:
  DeGan(const Scope& scope, const Settings& settings)
      : generator_(scope / "generator", width(settings, "width"), settings.whole("depth", 2, 8)),
        discriminator_(scope / "discriminator", width(settings, "discriminator_width")),
        adversarial_weight_(settings.weight("adversarial_weight")) {}

  Signature signature() const override {
    return {.side_multiple = std::max(generator_.side_multiple(), 1 << kDiscriminatorDepth)};
  }
  Var restore(Tape& t, const Batch& batch) const override { return generator_(t, batch); }

  // Validation leaves the adversarial term out, since the discriminator that it is measured by keeps changing.
  void add_loss(Tape& t, const Batch& batch) const override {
    const Var page = generator_(t, batch);
    t.layer("loss");
    add_l1_loss(t, kL1Weight, page, batch.clean);
    if (!batch.update_adversary || adversarial_weight_ == 0) return;
    batch.update_adversary([&](Tape& own) {
      const Var both = beside_scan(own, {input(batch.clean), input(page.value)}, batch.degraded);
      discriminator_.add_loss(own, 1, both, batch.images);
    });
    t.freeze(discriminator_.weights());
    discriminator_.add_loss(t, adversarial_weight_, beside_scan(t, {page}, batch.degraded), batch.images);
  }

 private:
  static int width(const Settings& settings, const char* key) {
    return settings.whole(key, kPack, kMaxChannels / 2 >> kDoublings, kPack);
  }

  Generator generator_;
  Discriminator discriminator_;
  double adversarial_weight_;
};

}  // namespace

std::vector<ModelKind> degan_models() {
  return {{{"degan", {{"width", 32}, {"depth", 5}, {"discriminator_width", 32}, {"adversarial_weight", 1.0}}},
           construct<DeGan>}};
}

}  // namespace inkmend
