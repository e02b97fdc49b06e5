// A run's losses against its steps.
#pragma once
#include "experiments/report/plot.h"
#include "experiments/training/history.h"

namespace inkmend {

// Each of at most `points` is the mean of the steps since the one before.
std::vector<PlotPoint> training_curve(const History& history, int64_t points);

std::vector<PlotPoint> validation_curve(const History& history, const Config& config);

}  // namespace inkmend
