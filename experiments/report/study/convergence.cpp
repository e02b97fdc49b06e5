#include "experiments/report/study/convergence.h"

#include <algorithm>
#include <cmath>

namespace inkmend {
namespace {

double fall_between(double midway, double end) { return (midway - end) / std::abs(midway); }

double validation_fall(const std::vector<double>& losses) {
  const auto middle = losses.begin() + std::ssize(losses) / 2;
  return fall_between(*std::min_element(losses.begin(), middle), *std::min_element(losses.begin(), losses.end()));
}

// From the last fifth of the first half to the last fifth of the second.
double training_fall(const History& history) {
  const int64_t window = history.steps() / 10;
  if (window == 0) return NAN;
  return fall_between(history.mean_loss(history.steps() / 2 - window, window),
                      history.mean_loss(history.steps() - window, window));
}

}  // namespace

Convergence convergence_of(std::span<const RunOutcome* const> finished, const Config& config) {
  Convergence convergence;
  std::vector<double> falls;
  for (const RunOutcome* run : finished) {
    const History& history = run->history;
    convergence.losses_are_gone |= history.steps() < run->results.steps;
    const bool is_validated = history.val_loss.size() >= 2;
    const double fall = is_validated ? validation_fall(history.val_loss) : training_fall(history);
    if (!std::isfinite(fall)) continue;
    falls.push_back(fall);
    convergence.by_training_loss |= !is_validated;
    convergence.stopped_early += history.steps() < config.schedule.steps();
  }
  convergence.fall = sample_of(falls);
  return convergence;
}

}  // namespace inkmend
