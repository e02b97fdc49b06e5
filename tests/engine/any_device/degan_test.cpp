// DE-GAN against the four alternating steps that `python3 -m bench.peer degan --write` takes in float64.
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "bench/rig.h"
#include "nn/predictor.h"
#include "nn/validator.h"
#include "tests/engine/support/golden.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {
namespace {

constexpr int kSide = 32;

NamedTensors formula_weights(NamedTensors tensors) {
  for (auto& [name, tensor] : tensors) {
    const int64_t count = std::ssize(tensor.values), fan_in = count / tensor.shape[0];
    const double scale = tensor.shape.size() > 1 ? 2 / std::sqrt(fan_in) : 0.125;
    for (int64_t i = 0; i < count; ++i) {
      const auto level = static_cast<double>((31 * i * i + 7 * i + count) % 1009 - 504);
      tensor.values[i] = static_cast<float>(scale * level / 504 + (name.ends_with("norm.weight") ? 1 : 0));
    }
  }
  return tensors;
}

// The file keeps every seventh value.
template <class Value>
Floats sampled(size_t count, const Value& value) {
  Floats kept;
  for (size_t i = 0; i < count; i += 7) kept.push_back(value(i));
  return kept;
}

}  // namespace

DEVICE_TEST("models", "DE-GAN meets its golden output, gradients and alternating steps") {
  const NamedTensors golden = read_golden("degan");
  Device device(kind_under_test(), DType::F32);
  Model model(device, {"degan", {{"width", 8}, {"depth", 3}, {"discriminator_width", 8}, {"adversarial_weight", 20.0}}},
              1);
  const NamedTensors start = formula_weights(model.weights());
  model.set_weights(start);

  Floats scan = golden.at("degraded").values, output(scan.size());
  for (float& level : scan) level /= 255;
  Predictor(model, {1, kSide, kSide}).run(scan, output);
  CHECK(largest_error(output, golden.at("output").values) <= 1e-5);

  TestPages pixels;
  const auto page = [&](const char* name) {
    return pixels.page(kSide, kSide, 1, [&](int y, int x, int) { return golden.at(name).values[y * kSide + x]; });
  };
  const PagePool pages(device, std::vector{Example{page("degraded"), page("clean")}});
  double l1 = 0;
  for (size_t i = 0; i < output.size(); ++i) l1 += std::abs(output[i] - golden.at("clean").values[i] / 255);
  CHECK(Validator(model, pages, 2, kSide, 1, 1).loss() == doctest::Approx(100 * l1 / kSide / kSide).epsilon(1e-5));

  const AdamWSettings adam{.beta1 = 0.5, .epsilon = 1e-4, .weight_decay = 0};
  Trainer trainer(model, pages, {.batch = 2, .patch = kSide, .rates = Floats(4, 3e-3F), .adamw = adam});
  Floats losses{trainer.advance(1)[0].loss};
  const NamedTensors half_gradients = trainer.state().first_moments;
  for (const StepRecord& record : trainer.advance(3)) losses.push_back(record.loss);
  CHECK(relative_error(losses, golden.at("losses").values) <= 1e-5);
  for (const auto& named : model.weights()) {
    const std::string& name = named.first;
    INFO(name);
    const Floats &after = named.second.values, &before = start.at(name).values, &half = half_gradients.at(name).values;
    const Floats gradient = sampled(half.size(), [&](size_t i) { return 2 * half[i]; });
    const Floats change = sampled(after.size(), [&](size_t i) { return after[i] - before[i]; });
    CHECK(relative_error(gradient, golden.at("grad." + name).values) <= 1e-4);
    CHECK(relative_error(change, golden.at("change." + name).values) <= 1e-3);
  }
}

DEVICE_TEST("kernels", "a verdict that is sure and wrong has a finite loss and keeps its gradient") {
  Device device(kind_under_test(), DType::F32);
  Floats x(4 * kPack, 7), expected(4 * kPack, 0);
  x[0] = -201, x[8] = -1, x[16] = 199, x[24] = -201;  // two real and two fake, each less the bias
  expected[0] = -0.25F, expected[8] = -0.125F, expected[16] = 0.25F;
  const Computed outcome = Rig::run(device, [&](Rig& rig, Tape& t) {
    const Var verdicts = rig.activation({4, 1, 1, kPack}, x);
    add_patch_loss(t, 1, verdicts, rig.weight(1, {1}), 2);
  });
  CHECK(outcome.loss == doctest::Approx((400 + std::log(2)) / 4).epsilon(1e-6));
  CHECK(largest_error(outcome.gradients[0], expected) <= 1e-7);
  CHECK(largest_error(outcome.gradients[1], {-0.125F}) <= 1e-7);
}

DEVICE_TEST("kernels", "a frozen weight passes the gradient on and gets none") {
  Device device(kind_under_test(), DType::F32);
  const auto run = [&](bool frozen) {
    return Rig::run(device, [=](Rig& rig, Tape& t) {
      const Var x = rig.activation({1, 4, 4, kPack});
      const Weight weight = rig.weight(16 * kPack * kPack);
      if (frozen) t.freeze(weight);
      rig.output(conv(t, x, weight, 4, 2));
    });
  };
  const Computed frozen = run(true), learning = run(false);
  CHECK(frozen.gradients[0] == learning.gradients[0]);
  CHECK(frozen.gradients[1] == Floats(16 * kPack * kPack, 0));
  CHECK(frozen.gradients[1] != learning.gradients[1]);
}

}  // namespace inkmend
