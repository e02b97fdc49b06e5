#include "experiments/report/run_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiments/process/progress.h"
#include "experiments/report/crop.h"
#include "experiments/report/html.h"
#include "experiments/report/loss_curves.h"
#include "experiments/scoring/quantities.h"

namespace inkmend {
namespace {

constexpr int64_t kPointsOnCurve = 250;
constexpr size_t kPagesInGallery = 5;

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
  std::vector<std::string> lower;
  for (const Quantity& quantity : quantities_of(results.restored)) {
    if (!quantity.higher_is_better) lower.push_back(quantity.name);
  }
  html += html_element(
      "small", fmt::format("Mean ± standard deviation over pages. Lower is better for {}.", fmt::join(lower, ", ")));
  for (const std::string& note : table.notes) html += html_element("small", note);
  return html + html_details("Each input page", page_table(results.input)) +
         html_details("Each restored page", page_table(results.restored));
}

std::string curves(const History& history, const Config& config) {
  if (history.steps() == 0) return "";
  std::vector<Series> losses{{"training", training_curve(history, kPointsOnCurve)}};
  if (!history.val_loss.empty()) losses.push_back({"validation", validation_curve(history, config), Mark::kDottedLine});
  return html_element("h2", "Learning curves") +
         to_svg({.x = {"step", Scale::kCount}, .y = {"loss", Scale::kLog}, .series = losses});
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
  for (const size_t page : evenly_spread(order, kPagesInGallery)) {
    const PagePair& pair = report.test_pages[page];
    const cv::Rect crop = telling_crop(pair);
    html += html_element("h3", pair.name) + "<div class=\"row\">\n";
    html += html_figure(pair.degraded(crop).clone(), page_caption("input", results.input[page]));
    html += html_figure(report.restored_pages[page](crop).clone(), page_caption("restored", results.restored[page]));
    html += html_figure(pair.clean(crop).clone(), "clean" + describe_errors(results.input[page].floor)) + "</div>\n";
  }
  return html;
}

std::string provenance(const RunRecord& record) {
  std::string html = html_element("h2", "Config") + html_element("pre", record.config);
  for (const Environment& used : record.environments) html += html_element("small", describe(used));
  return html;
}

}  // namespace

std::string describe(const Environment& used) {
  std::string line = fmt::format("inkmend {} on {}; {}", used.inkmend, used.device, used.machine);
  for (const auto& [name, version] : used.libraries) line += fmt::format("; {} {}", name, version);
  return line;
}

std::string to_html(const RunReport& report) {
  return html_page("inkmend run " + report.name, overview(report) + scores(report.results) + gallery(report) +
                                                     curves(report.history, report.config) + provenance(report.record));
}

}  // namespace inkmend
