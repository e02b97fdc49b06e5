// A mistake in a model of one's own gets a message, never a wrong result.
#include <doctest/doctest.h>

#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "nn/layers.h"
#include "nn/network.h"
#include "nn/predictor.h"
#include "nn/validator.h"
#include "tests/engine/support/pages.h"

namespace inkmend {
namespace {

using doctest::Contains;

// Two convolutions. The settings put mistakes in.
struct TwoLayers : Network {
  Weight first, second;
  double loss_weight;
  bool gives_image, has_adversary;

  TwoLayers(const Scope& scope, const Settings& settings)
      : first(conv_weight(scope / 1, 1, settings.whole("given", 0, 99), 3)),
        second(conv_weight(scope / settings.whole("scope", 1, 2), settings.whole("taken", 0, 99), 1, 3)),
        loss_weight(settings.weight("loss")),
        gives_image(settings.flag("image")),
        has_adversary(settings.flag("adversary")) {}

  Signature signature() const override { return {}; }
  Var restore(Tape& t, const Batch& batch) const override {
    const Var x = conv(t, conv(t, interleave(t, batch.images, batch.degraded), first, 3), second, 3);
    return gives_image ? add_to_image(t, batch.degraded, x) : x;
  }
  void add_loss(Tape& t, const Batch& batch) const override {
    add_l1_loss(t, loss_weight, restore(t, batch), batch.clean);
    if (has_adversary) batch.update_adversary([](Tape&) {});
  }
};

struct Own {
  Device cpu{DeviceKind::Cpu, DType::F32};
  TestPages pixels;
  PagePool pages{cpu, pixels.forms(1, 8, 8)};
  Model model;

  explicit Own(std::map<std::string, Setting> mistakes)
      : model(cpu, spec(std::move(mistakes)), 1, construct<TwoLayers>) {}

  static ModelSpec spec(std::map<std::string, Setting> settings) {
    settings.insert({{"given", 12}, {"taken", 12}, {"scope", 2}, {"loss", 1.0}, {"image", true}, {"adversary", false}});
    return {"own", settings};
  }
  NamedTensors trained() {
    Trainer(model, pages, {.batch = 1, .patch = 8, .rates = {1e-2F}}).advance(1);
    return model.weights();
  }
};

}  // namespace

TEST_CASE("a model of one's own trains with channels that need padding") {
  Own own({});
  const NamedTensors before = own.model.weights(), after = own.trained();
  CHECK(after.at("2.weight").shape == std::vector<int64_t>{1, 12, 3, 3});
  CHECK(after.at("2.weight") != before.at("2.weight"));
}

TEST_CASE("a model of one's own is refused if its layers do not meet") {
  CHECK_THROWS_WITH(Own({{"given", 16}, {"taken", 32}}).trained(), Contains("not declared for 9 taps of 16 channels"));
  // Both pad to 16, so only the trained padding shows it.
  CHECK_THROWS_WITH(Own({{"given", 16}}).trained(), Contains("in or after \"2.weight\" have been trained"));
  CHECK_THROWS_WITH(Own({{"given", 0}}), Contains("1 has no weights"));
  CHECK_THROWS_WITH(Own({{"scope", 1}}), Contains("two tensors are named \"1.weight\""));
}

TEST_CASE("a model of one's own is refused without a loss, an image or its settings") {
  Own lossless({{"loss", 0.0}}), pageless({{"image", false}});
  CHECK_THROWS_WITH(lossless.trained(), Contains("adds no term to its loss"));
  CHECK_THROWS_WITH(Validator(lossless.model, lossless.pages, 1, 8, 1, 1), Contains("adds no term to its loss"));
  CHECK_THROWS_WITH(Predictor(pageless.model, {1, 8, 8}), Contains("restore: its result has 8 channels"));
  CHECK_THROWS_WITH(Predictor(lossless.model, {0, 8, 8}), Contains("hold no pixel"));
  CHECK_THROWS_WITH(Own({{"adversary", true}}).trained(), Contains("has declared none"));
  CHECK_THROWS_WITH(Own({{"loss", 1}}), "model.loss has the wrong type");
  CHECK_THROWS_WITH(Model(lossless.cpu, {"own", {}}, 1, construct<TwoLayers>), "model.given is not set");
}

TEST_CASE("layers refuse channels that cannot be padded, and names past what is reserved") {
  ParameterLayout layout;
  const Scope scope = Scope(layout) / "layer";
  CHECK_THROWS_WITH(norm_weights(scope, 13), "layer has 13 channels, but needs a multiple of 8");
  CHECK_THROWS_WITH(head_weights(scope, 12), Contains("12 channels"));
  CHECK_THROWS_WITH(up_weights(scope, 16, 4), Contains("4 channels"));
  CHECK_THROWS_WITH(scope.name("bias", {9}, scope.reserve(8).offset, {}), Contains("\"layer.bias\" does not fit"));
}

}  // namespace inkmend
