#include "experiments/checks/dataset_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "data/files/atomic_file.h"
#include "experiments/files/stored_file.h"
#include "experiments/process/progress.h"
#include "experiments/report/text.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char *kJsonFile = "checks/checks.json", *kHtmlFile = "checks/report.html";
constexpr int kMostNamed = 10;
constexpr size_t kMaxReportBytes = size_t{256} << 20;

void add_findings(const SplitChecks& splits, std::vector<std::string>& lines) {
  double least = 1;
  for (const SplitTest& test : splits.tests) {
    least = std::min(least, test.adjusted_p);
    if (!test.flagged()) continue;
    lines.push_back(fmt::format("Skewed: {} differs between train and {} in {} (KL {:.3f}, adjusted p {:.4f}).",
                                test.parameter, split_name(test.other),
                                test.of_values ? "its values" : "how often it applies", test.kl, test.adjusted_p));
  }
  if (least <= kFalseAlarms) return;
  lines.push_back(fmt::format("No split is flagged: of {} on {}, the least adjusted p is {:.2f}.",
                              counted(std::ssize(splits.tests), "test"),
                              counted(std::ssize(splits.spreads), "parameter"), least));
}

std::string finding_on(const RealScan& scan, double limit) {
  if (!scan.refusal.empty()) return fmt::format("Left out: {}: {}.", scan.name, scan.refusal);
  if (scan.placed.inside) {
    if (scan.unmatched.empty()) return "";
    return fmt::format("Inside, but beyond all made-up pages in {}: {}.", fmt::join(scan.unmatched, " and "),
                       scan.name);
  }
  return fmt::format("Outside: {} (d² {:.1f} > {:.1f}), mostly by its {}, which is {:+.1f} deviations from the set's.",
                     scan.name, scan.placed.squared_distance, limit, kPageStatistics[scan.cause],
                     scan.placed.standardised[scan.cause]);
}

void add_findings(const RealCoverage& coverage, std::vector<std::string>& lines) {
  if (coverage.compared > 0) {
    lines.push_back(fmt::format(
        "The set covers {} of {} ({:.1f}%; at least {:.1f}% at 95% confidence), and {} of {} of its own pages.",
        coverage.inside, counted(coverage.compared, "real scan"), 100.0 * coverage.inside / coverage.compared,
        100 * coverage.lower_bound, coverage.made_up_inside, coverage.made_up.size()));
  }
  int named = 0;
  for (const RealScan& scan : coverage.scans) {
    const std::string line = finding_on(scan, coverage.region.limit());
    if (!line.empty() && ++named <= kMostNamed) lines.push_back(line);
  }
  if (named > kMostNamed) lines.push_back(fmt::format("The report names {} more.", named - kMostNamed));
}

}  // namespace

DatasetChecks check_dataset(const fs::path& file, std::span<const RealFile> real) {
  const SetSurvey survey = survey_set(file, real.empty() ? 0 : kMostCoveragePages);
  DatasetChecks checks{file.string(), check_splits(survey.documents)};
  if (survey.form) checks.alignment = check_alignment(survey.documents);
  for (const SurveyedDocument& document : survey.documents) checks.measured_pages += document.statistics ? 1 : 0;
  if (checks.measured_pages >= kLeastCoveragePages) checks.coverage = check_coverage(survey, real);
  return checks;
}

std::vector<std::string> findings_of(const DatasetChecks& checks) {
  std::vector<std::string> lines;
  add_findings(checks.splits, lines);
  if (checks.coverage) add_findings(*checks.coverage, lines);
  return lines;
}

void require_own_checks(const fs::path& folder) {
  for (const char* name : {kJsonFile, kHtmlFile}) {
    const fs::path file = folder / name;
    if (!fs::exists(file) || read_text_file(file, kMaxReportBytes).find(kChecksFormat) != std::string::npos) continue;
    fail("{} was not written by synth, so it may be your own; remove it, or give --out another folder", file.string());
  }
}

void report_dataset(const fs::path& file, std::span<const RealFile> real, const fs::path& folder) {
  const DatasetChecks checks = check_dataset(file, real);
  const bool compares = checks.coverage && checks.coverage->compared > 0;
  for (const std::string& line : findings_of(checks)) say(printable(line));
  const fs::path json = folder / kJsonFile, html = folder / kHtmlFile;
  if (!compares && fs::exists(json) && adds_coverage(read_text_file(json, kMaxReportBytes), checks)) {
    say(fmt::format("The earlier checks in {} are kept, since they also compare real scans.",
                    json.parent_path().string()));
  } else {
    write_file(json, to_json_text(checks));
    write_file(html, to_html(checks));
    say(fmt::format("The checks are in {}.", html.string()));
  }
  if (real.empty() || compares) return;
  require_pages_for_coverage(checks.measured_pages);
  fail("--real holds no scan that can be compared with this set");
}

}  // namespace inkmend
