#include "experiments/report/study/prose.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "experiments/process/progress.h"
#include "experiments/report/html.h"
#include "experiments/report/run_report.h"
#include "experiments/report/text.h"

namespace inkmend {
namespace {

constexpr size_t kNamesListed = 8, kLongestMessage = 2000;

std::string listed(const std::vector<std::string>& names) {
  const auto first = std::span(names).first(std::min(names.size(), kNamesListed));
  const size_t more = names.size() - first.size();
  return fmt::format("{}{}", fmt::join(first, "; "), more > 0 ? fmt::format("; and {} more", more) : "");
}

// "8", or "4 to 16"
std::string range_of(const std::set<int64_t>& values) {
  return values.size() == 1 ? std::to_string(*values.begin())
                            : fmt::format("{} to {}", *values.begin(), *values.rbegin());
}

std::string describe_data(const Config& config) {
  if (config.data.kind == "pairs") return "the pairs in " + config.data.root.string();
  for (const auto& [key, entry] : entries_of(config)) {
    if (key == "data.count" && entry.text != "0")
      return fmt::format("a {} set of {}, before its split", config.data.kind, entry.text);
  }
  return fmt::format("a {} set of its default size", config.data.kind);
}

std::string describe_scale(const Analysis& analysis) {
  std::set<int64_t> steps, batches, patches, parameters, pages;
  std::set<std::string> devices, data;
  int64_t finished = 0;
  for (const VariantScores& variant : analysis.variants) {
    finished += variant.finished;
    data.insert(describe_data(variant.variant->config));
    for (const ScoredRun* run : variant.runs()) {
      pages.insert(std::ssize(run->outcome->results.restored));
      devices.insert(run->outcome->results.device);
    }
    if (variant.size.parameters == 0) continue;
    const Config& config = variant.variant->config;
    steps.insert(config.schedule.steps());
    batches.insert(config.trainer.batch);
    patches.insert(config.trainer.patch);
    parameters.insert(variant.size.parameters);
  }
  const int64_t variants = std::ssize(analysis.variants);
  std::string text = fmt::format("{} × {}, of which {} of {} have finished.", counted(variants, "variant"),
                                 counted(analysis.seeds(), "seed"), finished, variants * analysis.seeds());
  if (!steps.empty()) {
    text += fmt::format(" Networks of {} parameters get a budget of {} steps, with a batch of {} and a patch of {}.",
                        range_of(parameters), range_of(steps), range_of(batches), range_of(patches));
  }
  text += fmt::format(" Data: {}.", listed({data.begin(), data.end()}));
  if (pages.empty()) return text;
  return text + fmt::format(" Test pages: {}. Run on {}.", range_of(pages), listed({devices.begin(), devices.end()}));
}

std::string describe_verdicts(const Analysis& analysis, size_t column) {
  constexpr std::array kGroups{"Better: ", "Worse: ", "Undecided: ", "Not tested: "};
  std::array<std::vector<std::string>, kGroups.size()> names;
  for (const VariantScores& variant : analysis.variants) {
    if (&variant == &analysis.reference()) continue;
    const Difference& found = variant.scores[column].difference;
    names[found.verdict == Verdict::kBetter  ? 0
          : found.verdict == Verdict::kWorse ? 1
          : found.p                          ? 2
                                             : 3]
        .push_back(variant.name());
  }
  std::string html;
  for (size_t i = 0; i < kGroups.size(); ++i) {
    if (!names[i].empty()) html += html_element("li", kGroups[i] + listed(names[i]));
  }

  if (html.empty()) return "";
  return html_element("h3",
                      fmt::format("In {}, against “{}”", analysis.columns[column].name, analysis.reference().name())) +
         "<ul>" + html + "</ul>\n";
}

std::string caution(const std::string& text) { return "<p class=\"caution\">" + escape_html(text) + "</p>\n"; }

}  // namespace

std::string summary_html(const Analysis& analysis) {
  std::string html = html_element("p", describe_scale(analysis));
  if (analysis.outcomes.study.small) {
    html += caution(
        "This is the study's small scale. Its figures do not compare with those of the full one, or a paper's.");
  }
  std::vector<std::string> improving, failed;
  for (const VariantScores& variant : analysis.variants) {
    if (variant.convergence.is_still_improving()) improving.push_back(variant.name());
    if (variant.failed > 0) failed.push_back(variant.name());
  }
  if (!failed.empty()) html += caution(fmt::format("Runs have failed, of: {}.", listed(failed)));
  if (!improving.empty()) {
    html += caution(fmt::format(
        "Still improving quickly when training ended: {}. A longer budget may change the order{}.", listed(improving),
        analysis.reference().convergence.is_still_improving()
            ? ", and since the reference is among them, beating it decides nothing"
            : ""));
  }
  if (analysis.seeds() == 1) html += caution("With one seed, no verdict here allows for the luck of training.");
  for (const size_t column : analysis.headline()) html += describe_verdicts(analysis, column);
  return html;
}

std::string unfinished_html(const Analysis& analysis) {
  std::string html;
  std::vector<std::vector<std::string>> missing{{"variant", "missing seeds"}};
  for (size_t i = 0; i < analysis.variants.size(); ++i) {
    const VariantScores& variant = analysis.variants[i];
    std::vector<uint64_t> seeds;
    for (const RunOutcome& run : analysis.outcomes.runs[i]) {
      if (run.state == RunState::kMissing) seeds.push_back(run.seed);
      if (run.state != RunState::kFailed) continue;
      html += html_element("h3", fmt::format("Failed: {}, seed {}", variant.name(), run.seed));
      html += html_element("pre", shortened(run.failure, kLongestMessage));
    }
    if (!seeds.empty()) missing.push_back({variant.name(), fmt::to_string(fmt::join(seeds, ", "))});
  }
  return missing.size() > 1 ? html + html_table(missing) : html;
}

std::string setup_html(const Analysis& analysis) {
  const Config& reference = analysis.reference().variant->config;
  std::string changes;
  std::set<std::string> environments;
  for (const VariantScores& variant : analysis.variants) {
    for (const ScoredRun* run : variant.runs()) {
      for (const Environment& used : run->outcome->record.environments) environments.insert(describe(used));
    }
    if (&variant == &analysis.reference()) continue;
    changes += html_element("h4", variant.name());
    for (const std::string& change : differences(reference, variant.variant->config))
      changes += html_element("small", change);
  }
  std::string html = html_element("p", fmt::format("Seeds: {}", fmt::join(analysis.outcomes.study.seeds, ", ")));
  for (const std::string& environment : environments) html += html_element("p", environment);
  return html + html_details("The config of " + analysis.reference().name(), html_element("pre", to_yaml(reference))) +
         html_details("What each variant changes in it", changes);
}

}  // namespace inkmend
