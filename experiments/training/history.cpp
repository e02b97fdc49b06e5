#include "experiments/training/history.h"

#include <algorithm>
#include <numeric>

namespace inkmend {
namespace {

double mean(const std::vector<float>& values, int64_t first, int64_t count) {
  return std::accumulate(values.begin() + first, values.begin() + first + count, 0.0) / static_cast<double>(count);
}

}  // namespace

int History::best_epoch() const {
  if (val_loss.empty()) return 0;
  return 1 + static_cast<int>(std::min_element(val_loss.begin(), val_loss.end()) - val_loss.begin());
}

double History::mean_loss(int64_t first_step, int64_t count) const { return mean(loss, first_step, count); }

int finished_epochs(const History& history, const Config& config) {
  return static_cast<int>(history.steps() / config.schedule.steps_per_epoch);
}

EpochSummary summarise_epoch(const History& history, const Config& config, int epoch) {
  const int64_t length = config.schedule.steps_per_epoch, end = epoch * length;
  return {.epoch = epoch,
          .step = end,
          .train_loss = history.mean_loss(end - length, length),
          .gradient_norm = mean(history.gradient_norm, end - length, length),
          .val_loss = history.val_loss.empty() ? std::nullopt : std::optional(history.val_loss.at(epoch - 1))};
}

bool training_is_over(const History& history, const Config& config) {
  const int patience = config.schedule.patience;
  return history.steps() == config.schedule.steps() ||
         (patience > 0 && std::ssize(history.val_loss) - history.best_epoch() >= patience);
}

}  // namespace inkmend
