#include "nn/trainer.h"

#include "bench/rig.h"
#include "nn/predictor.h"
#include "nn/validator.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {
namespace {

struct Training {
  TestPages pixels;
  Device device;
  PagePool pages;
  Model model;
  Trainer trainer;

  explicit Training(Floats rates, DeviceKind kind = kind_under_test(), std::optional<DType> precision = {},
                    const ModelSpec& spec = tiny_unet(), bool recompute = false)
      : device(kind, precision),
        pages(device, pixels.forms(3, 20, 23)),
        model(device, spec, 5),
        trainer(model, pages,
                {.seed = 3,
                 .batch = 2,
                 .patch = 16,
                 .rates = std::move(rates),
                 .adamw = {.clip_norm = 1},
                 .recompute = recompute}) {}

  Floats losses(int steps) {
    Floats all;
    for (const StepRecord& record : trainer.advance(steps)) all.push_back(record.loss);
    return all;
  }
};

bool same_bits(const TrainState& a, const TrainState& b) {
  return a.step == b.step && a.weights == b.weights && a.first_moments == b.first_moments &&
         a.second_moments == b.second_moments;
}

}  // namespace

// Both runs take their first step directly and the rest as a graph, so a value frozen in the graph, or a missing edge
// between its lanes, makes them differ.
DEVICE_TEST("models", "a run resumed at step 10 of 20, with the rate halved at 15, has the same bits") {
  Floats rates(20, 1e-2F);
  std::fill(rates.begin() + 15, rates.end(), 5e-3F);
  Training whole(rates);
  const Floats early = whole.losses(10);
  const TrainState saved = whole.trainer.state();
  const Floats late = whole.losses(10);

  Training resumed(rates);
  resumed.trainer.resume(saved);
  Floats again = resumed.losses(3);
  for (const float loss : resumed.losses(7)) again.push_back(loss);
  CHECK(again == late);
  CHECK(same_bits(resumed.trainer.state(), whole.trainer.state()));
  CHECK(late.back() < 0.8 * early.front());
}

DEVICE_TEST("models", "DocRestormer has the same bits resumed and recomputed, and its adapters wait for stage two") {
  const Floats rates(8, 1e-2F);  // five steps in the first stage
  Training whole(rates, kind_under_test(), {}, tiny_docrestormer());
  whole.losses(3);
  const TrainState saved = whole.trainer.state();
  const auto adapter_moment = [&] {
    return whole.trainer.state().first_moments.at("adapter.refinement.affine.bias").values;
  };
  whole.losses(2);
  CHECK(adapter_moment() == Floats(32, 0));
  whole.losses(1);
  CHECK(adapter_moment() != Floats(32, 0));
  whole.losses(2);

  Training resumed(rates, kind_under_test(), {}, tiny_docrestormer(), true);
  resumed.trainer.resume(saved);
  resumed.losses(5);
  CHECK(same_bits(resumed.trainer.state(), whole.trainer.state()));
}

DEVICE_TEST("models", "two runs of 10 steps with a deformable layer have the same bits") {
  const ModelSpec spec{"restormer",
                       {{"width", 8}, {"blocks", std::vector<int64_t>(4, 0)}, {"refinement", 0}, {"dcle", true}}};
  Training one(Floats(10, 1e-2F), kind_under_test(), {}, spec), other(Floats(10, 1e-2F), kind_under_test(), {}, spec);
  CHECK(one.losses(10) == other.losses(10));
  CHECK(same_bits(one.trainer.state(), other.trainer.state()));
}

DEVICE_TEST("models", "DE-GAN has the same bits resumed, and trains both of its networks") {
  const Floats rates(6, 3e-3F);
  Training whole(rates, kind_under_test(), {}, tiny_degan()), resumed(rates, kind_under_test(), {}, tiny_degan());
  const float first = whole.losses(2)[0];
  const TrainState saved = whole.trainer.state();
  resumed.trainer.resume(saved);
  const Floats late = whole.losses(4);
  CHECK(resumed.losses(4) == late);
  CHECK(same_bits(resumed.trainer.state(), whole.trainer.state()));
  CHECK(late.back() < first);
  for (const auto& named : whole.model.weights()) CHECK(named.second != saved.weights.at(named.first));
}

// The huge rate passes the discriminator's own checks, and then makes the generator's loss overflow.
DEVICE_TEST("models", "a step that fails after the discriminator's update takes that back") {
  const Floats rates{1e-3F, 1e-3F, 1e30F, 1e-3F, 1e-3F};
  Training run(rates, kind_under_test(), {}, tiny_degan()), stopped_in_time(rates, kind_under_test(), {}, tiny_degan());
  stopped_in_time.losses(2);
  CHECK_THROWS_WITH(run.losses(5), doctest::Contains("not finite at step 3"));
  CHECK(same_bits(run.trainer.state(), stopped_in_time.trainer.state()));
}

DEVICE_TEST("models", "NAFNet has the same bits resumed and recomputed") {
  const Floats rates(6, 1e-2F);
  Training whole(rates, kind_under_test(), {}, tiny_nafnet()),
      resumed(rates, kind_under_test(), {}, tiny_nafnet(), true);
  whole.losses(2);
  resumed.trainer.resume(whole.trainer.state());
  CHECK(resumed.losses(4) == whole.losses(4));
  CHECK(same_bits(resumed.trainer.state(), whole.trainer.state()));
  CHECK(resumed.trainer.recomputes());
}

DEVICE_TEST("models", "replayed steps follow the CPU, and a rate of zero stops the weights") {
  const Floats rates{1e-3F, 2e-3F, 5e-4F, 1e-3F, 0};
  Training run(rates, kind_under_test(), DType::F32), reference(rates, DeviceKind::Cpu, DType::F32);
  CHECK(relative_error(run.losses(4), reference.losses(4)) <= 1e-4);
  const NamedTensors before = run.model.weights();
  CHECK(relative_error(run.losses(1), reference.losses(1)) <= 1e-4);
  CHECK(run.model.weights() == before);
}

DEVICE_TEST("models", "a loss that is not finite names its step and changes nothing") {
  const Floats rates{1e-3F, 3e38F, 1e-3F, 1e-3F};
  Training run(rates), stopped_in_time(rates);
  stopped_in_time.losses(2);
  std::string message;
  try {
    run.losses(4);
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  CHECK(message.find("not finite at step 3") != std::string::npos);
  CHECK(same_bits(run.trainer.state(), stopped_in_time.trainer.state()));
}

DEVICE_TEST("models", "validation repeats, and follows the weights") {
  Training run(Floats(3, 1e-2F));
  Validator validator(run.model, run.pages, 2, 16, 2, 9);
  const double before = validator.loss();
  CHECK(validator.loss() == before);
  run.losses(3);
  CHECK(validator.loss() < before);
}

DEVICE_TEST("models", "a tile's result does not depend on its neighbours in the batch") {
  Device device(kind_under_test());
  Model model(device, tiny_unet("unet"), 1);
  Predictor predictor(model, {2, 6, 10});
  Floats tiles = noise(120, 1, 0.5F, 0.5F), first(120), second(120);
  predictor.run(tiles, first);
  std::fill(tiles.begin() + 60, tiles.end(), 1.0F);
  predictor.run(tiles, second);
  CHECK(std::equal(first.begin(), first.begin() + 60, second.begin()));
  CHECK(first != second);
}

}  // namespace inkmend
