#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/loss_curves.h"
#include "experiments/report/study/figures.h"

namespace inkmend {
namespace {

constexpr size_t kMostOwnCurves = 24;

// The mean and the range over the runs that got as far.
Series relative_curve(const VariantScores& variant) {
  std::map<double, std::vector<double>> by_step;
  for (const ScoredRun* run : variant.runs()) {
    const History& history = run->outcome->history;
    if (history.val_loss.empty()) continue;
    const double lowest = history.val_loss[history.best_epoch() - 1];
    for (const PlotPoint& point : validation_curve(history, variant.variant->config)) {
      by_step[point.x].push_back(1 + (point.y - lowest) / std::abs(lowest));
    }
  }
  Series series{variant.name()};
  for (const auto& [step, ratios] : by_step) {
    const auto [low, high] = std::minmax_element(ratios.begin(), ratios.end());
    series.points.push_back({step, *sample_of(ratios).mean, *low, *high});
  }
  return series;
}

}  // namespace

std::vector<Figure> relative_curve_figures(const Analysis& analysis) {
  Plot plot{.x = {"step", Scale::kCount},
            .y = {"validation loss ÷ its lowest: mean and range of the seeds", Scale::kLog}};
  plot.levels.push_back({"", 1});
  for (const VariantScores& variant : analysis.variants) {
    plot.series.push_back(relative_curve(variant));
    if (analysis.variants.size() <= kLinesInPlot) plot.series.back().style = plot.series.size() - 1;
  }
  return split_series({"curves", plot});
}

std::vector<Figure> own_curve_figures(const Analysis& analysis) {
  std::vector<Figure> figures;
  if (analysis.variants.size() > kMostOwnCurves) return figures;
  for (const VariantScores& variant : analysis.variants) {
    Plot plot{
        variant.name(), {"step", Scale::kCount}, {"training loss (lines) and validation loss (dots)", Scale::kLog}};
    for (const ScoredRun* run : variant.runs()) {
      const History& history = run->outcome->history;
      if (history.steps() == 0) continue;
      const size_t style = plot.series.size() / 2;
      plot.series.push_back(
          {fmt::format("seed {}", run->outcome->seed), training_curve(history, 100), Mark::kLine, style});
      plot.series.push_back({"", validation_curve(history, variant.variant->config), Mark::kDots, style});
    }
    if (!plot.series.empty()) figures.push_back({"curves-" + variant.name(), plot});
  }
  return figures;
}

}  // namespace inkmend
