#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "experiments/checks/dataset_checks.h"
#include "experiments/report/html.h"
#include "experiments/report/plot.h"

namespace inkmend {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string side_by_side(const std::vector<Plot>& plots) {
  std::string html;
  for (size_t i = 0; i < plots.size(); i += 2) {
    html += fmt::format("<div class=\"row\"><div>{}</div><div>{}</div></div>\n", to_svg(plots[i]),
                        i + 1 < plots.size() ? to_svg(plots[i + 1]) : "");
  }
  return html;
}

Plot histogram_of(const ParameterSpread& spread, const SplitChecks& checks) {
  Plot plot{.title = spread.name, .x = {}, .y = {.label = "% of the documents that have it", .low = 0}};
  for (size_t split = 0; split < kSplits.size(); ++split) {
    const int having = spread.having[split];
    Series series{
        fmt::format("{} ({} of {})", split_name(kSplits[split]), having, checks.sizes[split]), {}, Mark::kSteps};
    for (int i = 0; having > 0 && i <= spread.bins.count; ++i) {
      const int tally = spread.tallies[split][std::min(i, spread.bins.count - 1)];
      series.points.push_back({spread.bins.edge(i), 100.0 * tally / having});
    }
    plot.series.push_back(series);
  }
  return plot;
}

std::string splits_html(const SplitChecks& checks) {
  Rows rows{{"parameter", "train against", "in", "KL", "energy distance", "p", "adjusted p", ""}};
  for (const SplitTest& test : checks.tests) {
    rows.push_back({test.parameter, std::string(split_name(test.other)), test.of_values ? "values" : "frequency",
                    fmt::format("{:.4f}", test.kl), fmt::format("{:.4f}", test.energy.distance),
                    fmt::format("{:.4f}", test.energy.p_value), fmt::format("{:.4f}", test.adjusted_p),
                    test.flagged() ? "⚠ skewed" : ""});
  }
  std::vector<Plot> plots;
  Rows constants{{"constant parameter", "value"}};
  for (const ParameterSpread& spread : checks.spreads) {
    if (spread.bins.high > spread.bins.low) {
      plots.push_back(histogram_of(spread, checks));
    } else {
      constants.push_back({spread.name, fmt::format("{:g}", spread.bins.low)});
    }
  }
  return html_element("h2", "Degradation by split") + side_by_side(plots) +
         (constants.size() > 1 ? html_table(constants) : "") + html_element("h2", "Tests between splits") +
         html_element("small",
                      fmt::format("KL is in nats, and is above 0 by chance alone, more so in a small split. p "
                                  "is of the energy test. A test is flagged if its p, adjusted by Holm for all "
                                  "{}, is at most {}. Frequency is how often a step applies.",
                                  checks.tests.size(), kFalseAlarms)) +
         html_table(rows);
}

std::string alignment_html(const std::vector<AlignmentChecks>& all) {
  Rows rows{{"split", "aligned", "matches", "inliers", "inlier ratio"}};
  for (const AlignmentChecks& checks : all) {
    const auto cell = [&](const Quartiles& of, int decimals) {
      return checks.aligned == 0
                 ? "-"
                 : fmt::format("{0:.{3}f} ({1:.{3}f}–{2:.{3}f})", of.median, of.lower, of.upper, decimals);
    };
    rows.push_back({checks.split, fmt::format("{} of {}", checks.aligned, checks.documents), cell(checks.matches, 1),
                    cell(checks.inliers, 1), cell(checks.inlier_ratio, 4)});
  }
  return html_element("h2", "Alignment") + html_table(rows) +
         html_element("small", "Median (interquartile range) of the documents that aligned.");
}

// "component 1 (52%): +noise −mean …", with the statistics that weigh most in it.
PlotAxis axis_of(const DenseRegion& region, int component) {
  std::string label = fmt::format("component {} ({:.0f}%):", component + 1, 100 * region.explained(component));
  for (int j = 0; j < std::ssize(kPageStatistics); ++j) {
    const double loading = region.loading(component, j);
    if (loading * loading * kPageStatistics.size() >= 0.99)
      label += (loading > 0 ? " +" : " −") + std::string(kPageStatistics[j]);
  }
  return {label};
}

Plot components_plot(const RealCoverage& coverage, int x) {
  constexpr int kCorners = 96;
  const DenseRegion& region = coverage.region;
  const int y = x + 1;
  Series made_up{"made up", {}, Mark::kDots}, outline{"95% region"};
  Series inside{"real, inside", {}, Mark::kDots}, outside{"real, outside", {}, Mark::kDots};
  for (const Placed& page : coverage.made_up) made_up.points.push_back({page.scores[x], page.scores[y]});
  for (int i = 0; i <= kCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCorners;
    outline.points.push_back({std::sqrt(region.limit() * region.variance(x)) * std::cos(angle),
                              std::sqrt(region.limit() * region.variance(y)) * std::sin(angle)});
  }
  for (size_t i = 0; i < coverage.scans.size(); ++i) {
    const Placed& scan = coverage.scans[i].placed;
    if (!coverage.scans[i].refusal.empty()) continue;
    (scan.inside ? inside : outside)
        .points.push_back({.x = scan.scores[x], .y = scan.scores[y], .label = std::to_string(i + 1)});
  }
  return {.x = axis_of(region, x), .y = axis_of(region, y), .series = {made_up, outside, outline, inside}};
}

std::vector<std::string> row_of(const RealScan& scan, size_t number) {
  std::vector<std::string> row{std::to_string(number), scan.name, fmt::format("{:.1f}", scan.placed.squared_distance),
                               scan.placed.inside ? "inside" : fmt::format("outside: {}", kPageStatistics[scan.cause])};
  for (size_t j = 0; j < kPageStatistics.size(); ++j) {
    const bool unmatched = std::count(scan.unmatched.begin(), scan.unmatched.end(), kPageStatistics[j]) > 0;
    row.push_back(fmt::format("{:.3g}{}", scan.statistics.val[j], unmatched ? " *" : ""));
  }
  return row;
}

std::string coverage_html(const RealCoverage& coverage) {
  Rows rows{{"", "scan", "d²", ""}, {"", "made up, least", "", ""}, {"", "made up, most", "", ""}};
  for (size_t j = 0; j < kPageStatistics.size(); ++j) {
    rows[0].emplace_back(kPageStatistics[j]);
    rows[1].push_back(fmt::format("{:.3g}", coverage.least.val[j]));
    rows[2].push_back(fmt::format("{:.3g}", coverage.most.val[j]));
  }
  Rows left_out{{"left out", "why"}};
  for (size_t i = 0; i < coverage.scans.size(); ++i) {
    const RealScan& scan = coverage.scans[i];
    scan.refusal.empty() ? rows.push_back(row_of(scan, i + 1)) : left_out.push_back({scan.name, scan.refusal});
  }
  return html_element("h2", "Coverage of real scans") +
         side_by_side({components_plot(coverage, 0), components_plot(coverage, 2)}) +
         html_element("small", fmt::format("A scan is inside if its d² over all four components is at most {:.3f}. The "
                                           "ellipses are shadows of that region, so a scan within both may still be "
                                           "outside. * marks a statistic beyond those of all made-up pages.",
                                           coverage.region.limit())) +
         html_table(rows) + (left_out.size() > 1 ? html_table(left_out) : "");
}

}  // namespace

std::string to_html(const DatasetChecks& checks) {
  const auto& sizes = checks.splits.sizes;
  std::string html = fmt::format("<!-- {} -->\n", kChecksFormat);
  html += html_element("p", fmt::format("{} has {} training, {} validation and {} test documents.", checks.set,
                                        sizes[0], sizes[1], sizes[2]));
  html += "<ul>\n";
  for (const std::string& finding : findings_of(checks)) html += html_element("li", finding);
  html += "</ul>\n";
  if (checks.coverage) html += coverage_html(*checks.coverage);
  if (!checks.alignment.empty()) html += alignment_html(checks.alignment);
  return html_page("Dataset checks", html + splits_html(checks.splits));
}

}  // namespace inkmend
