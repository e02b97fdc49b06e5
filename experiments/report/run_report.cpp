#include "experiments/report/run_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "experiments/progress.h"
#include "experiments/quantities.h"
#include "experiments/report/html.h"
#include "experiments/report/plot.h"
#include "experiments/restoration/tiler.h"

namespace inkmend {
namespace {

constexpr int64_t kPointsOnCurve = 250;
constexpr size_t kPagesInGallery = 5;
constexpr int kCropWidth = 384, kCropHeight = 224;

std::string overview(const RunReport& report) {
  const Results& results = report.results;
  if (results.steps == 0) return html_element("p", fmt::format("The method {}, which is not trained.", results.model));
  const TrainSettings& trainer = report.config.trainer;
  return html_element(
      "p", fmt::format("A {} of {} parameters, trained for {} (batch {}, patch {}) in {} on {}. The weights are those "
                       "of epoch {} of {}.",
                       results.model, results.parameters, counted(results.steps, "step"), trainer.batch, trainer.patch,
                       format_duration(results.train_seconds), results.device, results.kept_epoch, results.epochs));
}

std::string page_table(const ScoreSheet& sheet) {
  std::vector<std::vector<std::string>> rows{{"page"}};
  for (const ScoredPage& page : sheet) rows.push_back({page.name});
  for (const Quantity& quantity : quantities_of(sheet)) {
    rows[0].push_back(quantity.name);
    for (size_t i = 0; i < sheet.size(); ++i)
      rows[i + 1].push_back(format_score(quantity.name, quantity.pages[i].value()));
  }
  return html_table(rows);
}

std::string scores(const Results& results) {
  const ScoreTable table = tabulate(results);
  std::string html = html_element("h2", "Scores on " + counted(std::ssize(results.input), "test page"));
  html += html_table(table.rows);
  std::string lower;
  for (const Quantity& quantity : quantities_of(results.restored)) {
    if (!quantity.higher_is_better) lower += (lower.empty() ? "" : ", ") + quantity.name;
  }
  html += html_element("small", "Mean ± standard deviation over pages. Lower is better for " + lower + ".");
  for (const std::string& note : table.notes) html += html_element("small", note);
  html += "<details><summary>Each input page</summary>\n" + page_table(results.input) + "</details>\n";
  return html + "<details><summary>Each restored page</summary>\n" + page_table(results.restored) + "</details>\n";
}

std::string curves(const History& history, const Config& config) {
  if (history.steps() == 0) return "";
  std::vector<Series> losses{{"training"}};
  const int64_t window = (history.steps() + kPointsOnCurve - 1) / kPointsOnCurve;
  for (int64_t first = 0; first < history.steps(); first += window) {
    const int64_t count = std::min(window, history.steps() - first);
    losses[0].points.push_back({static_cast<double>(first + count), history.mean_loss(first, count)});
  }
  if (!history.val_loss.empty()) losses.push_back({.label = "validation", .mark = Mark::kDottedLine});
  for (int epoch = 1; epoch <= std::ssize(history.val_loss); ++epoch) {
    const EpochSummary summary = summarise_epoch(history, config, epoch);
    losses[1].points.push_back({static_cast<double>(summary.step), history.val_loss[epoch - 1]});
  }
  return html_element("h2", "Learning curves") +
         to_svg({.x = {"step", Scale::kCount}, .y = {"loss", Scale::kLog}, .series = losses});
}

// Where there is both writing and damage. The restored page has no say, so the choice cannot flatter it.
cv::Rect telling_crop(const PagePair& pair) {
  const cv::Size size(std::min(kCropWidth, pair.clean.cols), std::min(kCropHeight, pair.clean.rows));
  const cv::Mat degraded = convert_colour(pair.degraded, colour_for_channels(pair.clean.channels()));
  cv::Rect best;
  double best_interest = -1;
  for (const int top : tile_starts(pair.clean.rows, size.height)) {
    for (const int left : tile_starts(pair.clean.cols, size.width)) {
      const cv::Rect crop({left, top}, size);
      cv::Scalar mean, contrast;
      // On a form, print is no writing.
      cv::meanStdDev(pair.form ? cv::Mat(pair.form->blank(crop) - pair.clean(crop)) : pair.clean(crop), mean, contrast);
      const double interest = contrast[0] * cv::norm(degraded(crop), pair.clean(crop));
      if (interest > best_interest) {
        best = crop;
        best_interest = interest;
      }
    }
  }
  return best;
}

std::string describe_errors(const std::optional<Reading>& reading) {
  return reading ? ", CER " + format_score("cer", reading->scores.characters.rate()) : "";
}

std::string caption(std::string_view title, const ScoredPage& page) {
  return fmt::format("{}, {}{}", title, page.image.psnr ? fmt::format("{:.2f} dB", *page.image.psnr) : "identical",
                     describe_errors(page.reading));
}

std::string gallery(const RunReport& report) {
  const Results& results = report.results;
  std::vector<size_t> order(report.test_pages.size());
  std::iota(order.begin(), order.end(), 0);
  const auto psnr = [&](size_t page) { return results.restored[page].image.psnr.value_or(HUGE_VAL); };
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return psnr(a) > psnr(b); });

  std::string html = html_element("h2", "Before and after");
  html += html_element(
      "small", "Crops of test pages, evenly spread from the best to the worst by PSNR. Scores are of whole pages.");
  const size_t shown = std::min(kPagesInGallery, order.size());
  for (size_t i = 0; i < shown; ++i) {
    const size_t page = order[i * (order.size() - 1) / std::max<size_t>(1, shown - 1)];
    const PagePair& pair = report.test_pages[page];
    const cv::Rect crop = telling_crop(pair);
    html += html_element("h3", pair.name) + "<div class=\"row\">\n";
    html += html_figure(pair.degraded(crop).clone(), caption("input", results.input[page]));
    html += html_figure(report.restored_pages[page](crop).clone(), caption("restored", results.restored[page]));
    html += html_figure(pair.clean(crop).clone(), "clean" + describe_errors(results.input[page].floor)) + "</div>\n";
  }
  return html;
}

std::string provenance(const RunRecord& record) {
  std::string html = html_element("h2", "Config") + html_element("pre", record.config);
  for (const Environment& used : record.environments) {
    std::string line = fmt::format("inkmend {} on {}; {}", used.inkmend, used.device, used.machine);
    for (const auto& [name, version] : used.libraries) line += fmt::format("; {} {}", name, version);
    html += html_element("small", line);
  }
  return html;
}

}  // namespace

std::string to_html(const RunReport& report) {
  return html_page("inkmend run " + report.name, overview(report) + scores(report.results) + gallery(report) +
                                                     curves(report.history, report.config) + provenance(report.record));
}

}  // namespace inkmend
