#include "experiments/self_check.h"

#include "experiments/datasets/dataset.h"
#include "experiments/restoration/restorer.h"
#include "experiments/training/pooling.h"
#include "nn/validator.h"

namespace inkmend {

SelfCheck run_self_check(Device& device) {
  const Config config = parse_config(R"(
model: {name: unet, width: 8, depth: 1}
data: {kind: drawn, count: 4, width: 128, height: 96}
train: {epochs: 1, steps_per_epoch: 60, batch: 4, patch: 32, lr: 2e-2})",
                                     "self-check");
  PairSet pages = load_dataset(config);
  Model model(device, config.model, config.trainer.seed);
  const PagePool pool = move_to_pool(model, pages.train);
  Validator validator(model, pool, config.trainer.batch, config.trainer.patch, 4, config.data.seed);
  const double loss_before = validator.loss();
  Trainer(model, pool, config.trainer).advance(config.schedule.steps());
  Restorer(model, config.trainer.patch).restore(pages.test.front().degraded);
  return {config.schedule.steps_per_epoch, loss_before, validator.loss()};
}

}  // namespace inkmend
