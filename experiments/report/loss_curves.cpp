#include "experiments/report/loss_curves.h"

#include <algorithm>

namespace inkmend {

std::vector<PlotPoint> training_curve(const History& history, int64_t points) {
  std::vector<PlotPoint> curve;
  const int64_t window = (history.steps() + points - 1) / points;
  for (int64_t first = 0; first < history.steps(); first += window) {
    const int64_t count = std::min(window, history.steps() - first);
    curve.push_back({static_cast<double>(first + count), history.mean_loss(first, count)});
  }
  return curve;
}

std::vector<PlotPoint> validation_curve(const History& history, const Config& config) {
  std::vector<PlotPoint> curve;
  for (const double loss : history.val_loss) {
    curve.push_back({static_cast<double>((std::ssize(curve) + 1) * config.schedule.steps_per_epoch), loss});
  }
  return curve;
}

}  // namespace inkmend
