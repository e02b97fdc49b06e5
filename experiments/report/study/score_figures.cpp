#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/study/figures.h"
#include "experiments/report/study/tables.h"

namespace inkmend {
namespace {

constexpr size_t kEvenlySpacedValues = 12;

PlotPoint with_interval(PlotPoint point, const std::optional<Interval>& interval) {
  if (interval) std::tie(point.low, point.high) = std::pair(interval->low, interval->high);
  return point;
}

PlotPoint mean_at(double x, const Score& score) {
  return with_interval({x, score.over_runs.mean.value_or(NAN)}, score.interval);
}

std::string mean_label(const Analysis& analysis, size_t column) {
  return fmt::format("{}, with its 95% interval over {}", analysis.columns[column].heading(),
                     analysis.seeds() == 1 ? "pages" : "seeds");
}

bool has_points(const Series& series) {
  return std::any_of(series.points.begin(), series.points.end(), [](auto& point) { return std::isfinite(point.y); });
}

// The distinct values of one key of the grid, rising. Empty unless all are numbers.
std::vector<GridValue> swept_values(const Analysis& analysis, size_t key) {
  std::map<double, GridValue> by_number;
  for (const VariantScores& variant : analysis.variants) {
    const GridValue& value = variant.variant->grid.at(key);
    if (!value.number) return {};
    by_number.emplace(*value.number, value);
  }
  std::vector<GridValue> values;
  for (const auto& entry : by_number) values.push_back(entry.second);
  return values;
}

// Values such as 0, 0.01, 0.1 and 1 suit neither a linear axis nor a logarithmic one.
PlotAxis sweep_axis(std::span<const GridValue> values) {
  const double least = *values.front().number, most = *values.back().number;
  if (values.size() > kEvenlySpacedValues && least > 0 && most > 50 * least) return {values[0].key, Scale::kLog};
  if (values.size() > kEvenlySpacedValues && *values[values.size() / 2].number - least > (most - least) / 5) {
    return {values[0].key};
  }
  PlotAxis axis{values[0].key + " (values evenly spaced)", Scale::kCategories};
  for (const GridValue& value : values) axis.categories.push_back(value.text);
  return axis;
}

std::string line_label(const Variant& variant, size_t swept_key) {
  std::string label = variant.family;
  for (const GridValue& value : variant.grid) {
    if (&value != &variant.grid[swept_key]) label += (label.empty() ? "" : ", ") + value.key + "=" + value.text;
  }
  return label;
}

Figure sweep_figure(const Analysis& analysis, size_t column, size_t key, std::span<const GridValue> values) {
  Plot plot{.x = sweep_axis(values), .y = {mean_label(analysis, column)}};
  std::map<std::string, size_t> lines;
  for (const VariantScores& variant : analysis.variants) {
    const auto [line, is_new] = lines.emplace(line_label(*variant.variant, key), lines.size());
    if (is_new) plot.series.push_back({line->first, {values.size(), {NAN, NAN}}, Mark::kDottedLine});
    const double number = *variant.variant->grid[key].number;
    const auto place = std::find_if(values.begin(), values.end(), [&](auto& value) { return value.number == number; }) -
                       values.begin();
    const double x = plot.x.scale == Scale::kCategories ? static_cast<double>(place) : number;
    plot.series[line->second].points[place] = mean_at(x, variant.scores[column]);
  }
  return {fmt::format("sweep-{}-{}", values[0].key, analysis.columns[column].name), plot};
}

template <class CostOf>
void add_cost_figure(std::vector<Figure>& figures, const Analysis& analysis, size_t column, const char* name,
                     const char* label, const CostOf& cost_of) {
  Plot plot{.x = {label, Scale::kLog}, .y = {mean_label(analysis, column)}};
  const bool has_legend = analysis.variants.size() <= kLinesInPlot;
  std::vector<double> costs;
  for (size_t i = 0; i < analysis.variants.size(); ++i) {
    const VariantScores& variant = analysis.variants[i];
    const std::optional<double> mean = variant.scores[column].over_runs.mean;
    const double cost = cost_of(variant);
    if (mean && cost == 0 && has_legend) plot.levels.push_back({variant.name(), *mean});
    if (!mean || cost == 0) continue;
    PlotPoint point = mean_at(cost, variant.scores[column]);
    // Of many, only those that no other beats at their cost or less are named.
    const auto beats_it = [&](const VariantScores& other) {
      const std::optional<double> theirs = other.scores[column].over_runs.mean;
      return theirs && theirs != mean && (theirs > mean) == analysis.columns[column].higher_is_better &&
             cost_of(other) <= cost;
    };
    if (has_legend || std::none_of(analysis.variants.begin(), analysis.variants.end(), beats_it))
      point.label = variant.name();
    plot.series.push_back({has_legend ? variant.name() : "", {point}, Mark::kDots, has_legend ? i : 0});
    costs.push_back(cost);
  }
  if (costs.empty() || std::count(costs.begin(), costs.end(), costs[0]) == std::ssize(costs)) return;
  figures.push_back({fmt::format("cost-{}-{}", name, analysis.columns[column].name), plot});
}

}  // namespace

std::vector<Figure> split_series(const Figure& whole) {
  std::vector<Figure> figures;
  for (const Series& series : whole.plot.series) {
    if (!has_points(series)) continue;
    if (figures.empty() || figures.back().plot.series.size() == kLinesInPlot) {
      figures.push_back({whole.name, {whole.plot.title, whole.plot.x, whole.plot.y, {}, whole.plot.levels}});
    }
    figures.back().plot.series.push_back(series);
  }
  return figures;
}

std::vector<Figure> difference_figures(const Analysis& analysis, size_t column) {
  Plot plot{
      .x = {fmt::format("{} less that of “{}”, with the 95% interval", analysis.columns[column].heading(),
                        analysis.reference().name())},
      .y = {"", Scale::kCategories},
      // In the order of Verdict.
      .series = {{"undecided", {}, Mark::kDots, 6}, {"better", {}, Mark::kDots, 0}, {"worse", {}, Mark::kDots, 1}},
      .levels = {{"", 0}}};
  for (const VariantScores& variant : analysis.variants) {
    const Difference& difference = variant.scores[column].difference;
    if (!difference.value) continue;
    plot.series[static_cast<size_t>(difference.verdict)].points.push_back(
        with_interval({*difference.value, static_cast<double>(plot.y.categories.size())}, difference.interval));
    plot.y.categories.push_back(variant.name() + (difference.pages > 0 && analysis.seeds() > 1 ? " (over pages)" : ""));
  }
  return split_series({"differences-" + analysis.columns[column].name, plot});
}

std::vector<Figure> sweep_figures(const Analysis& analysis, size_t column) {
  std::vector<Figure> figures;
  for (size_t key = 0; key < analysis.variants[0].variant->grid.size(); ++key) {
    const std::vector<GridValue> values = swept_values(analysis, key);
    if (values.size() < 2) continue;
    for (const Figure& part : split_series(sweep_figure(analysis, column, key, values))) figures.push_back(part);
  }
  return figures;
}

std::vector<Figure> cost_figures(const Analysis& analysis, size_t column) {
  std::vector<Figure> figures;
  add_cost_figure(figures, analysis, column, "flops", "FLOPs to restore a pixel",
                  [](const VariantScores& variant) { return variant.size.pixel_flops; });
  add_cost_figure(figures, analysis, column, "parameters", "parameters",
                  [](const VariantScores& variant) { return static_cast<double>(variant.size.parameters); });
  add_cost_figure(figures, analysis, column, "time", "seconds of training",
                  [](const VariantScores& variant) { return training_seconds(variant).mean.value_or(0); });
  return figures;
}

}  // namespace inkmend
