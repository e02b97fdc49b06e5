// The epochs of a run: steps, validation, logs and checkpoints.
#pragma once
#include <optional>

#include "data/pairs.h"
#include "experiments/training/checkpoint.h"
#include "experiments/training/metrics_log.h"
#include "nn/validator.h"

namespace inkmend {

class TrainingLoop {
 public:
  // Plans all memory, so a model that does not fit throws before anything is written.
  // Keeps references to the model and the config, and takes the pixels of the training and validation pages.
  TrainingLoop(Model& model, const Config& config, PairSet& pages);

  // Goes on from the checkpoint in `folder`, if there is one, until training is over, and returns the last checkpoint.
  // On SIGINT or SIGTERM it writes one and throws Interrupted. All ranks call this, and only the leader writes.
  Checkpoint run(const std::filesystem::path& folder, const std::string& run_id, double checkpoint_seconds);

 private:
  void start_from_checkpoint(const std::string& run_id);
  void advance();
  int agree();
  void end_epoch();
  void save();

  Model& model_;
  Group& group_;
  const Config& config_;
  PagePool train_pages_;
  Trainer trainer_;
  std::optional<PagePool> val_pages_;
  std::optional<Validator> validator_;

  std::filesystem::path file_;
  Checkpoint current_;  // but for its `state`, which lives in the trainer
  int64_t chunk_ = 1;   // steps between two looks at the clock and the signals
  int64_t saved_step_ = 0;
  TaskQueue saver_{1};
};

}  // namespace inkmend
