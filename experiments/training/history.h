// What a run has measured so far. metrics.csv, the events, the curves and early stopping all derive from it.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "experiments/config/config.h"

namespace inkmend {

struct History {
  std::vector<float> loss, gradient_norm;  // of each step
  std::vector<double> unix_time;           // at which each step was collected
  std::vector<double> val_loss;            // after each epoch; empty without validation pages

  int64_t steps() const { return std::ssize(loss); }
  // The first epoch with the lowest validation loss, counted from 1; 0 if there is none.
  int best_epoch() const;
  double mean_loss(int64_t first_step, int64_t count) const;
};

struct EpochSummary {
  int epoch;     // from 1
  int64_t step;  // how many were done at its end
  double train_loss, gradient_norm;
  std::optional<double> val_loss;
};

int finished_epochs(const History& history, const Config& config);

EpochSummary summarise_epoch(const History& history, const Config& config, int epoch);

// Whether the budget is spent, or the validation loss has not improved for `patience` epochs.
bool training_is_over(const History& history, const Config& config);

}  // namespace inkmend
