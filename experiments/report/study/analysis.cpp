#include "experiments/report/study/analysis.h"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/study/comparison.h"
#include "experiments/statistics/resampling.h"
#include "experiments/training/fingerprint.h"

namespace inkmend {
namespace {

template <class Named>
auto find_named(Named& all, const std::string& name) {
  return std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == name; });
}

std::vector<Column> columns_of(const Outcomes& outcomes) {
  std::vector<Column> columns;
  for (const std::string& name : outcomes.study.measures) columns.push_back({name});
  const bool takes_all = columns.empty();
  for (const std::vector<RunOutcome>& runs : outcomes.runs) {
    for (const RunOutcome& run : runs) {
      for (const Quantity& quantity : quantities_of(run.results.restored)) {
        if (!quantity.value()) continue;
        if (takes_all && find_named(columns, quantity.name) == columns.end()) columns.push_back({quantity.name});
        const auto column = find_named(columns, quantity.name);
        if (column != columns.end()) column->higher_is_better = quantity.higher_is_better;
      }
    }
  }
  return columns;
}

// Pages of other content score otherwise as input, even under the same names.
std::string test_set_of(const Results& results) {
  Hash hash;
  for (const ScoredPage& page : results.input) {
    hash.add(fmt::format("{} {:.6f} {:.4f}", page.name, page.image.psnr.value_or(0), page.image.ssim.value_or(0)));
  }
  return hash.hex();
}

Score score_of(const VariantScores& variant, size_t column) {
  Score score;
  std::vector<double> of_runs;
  for (const ScoredRun* run : variant.runs()) {
    const Quantity& quantity = run->quantities[column];
    for (const PageShare& page : quantity.pages) score.lacks_pages |= !page.value();
    if (!quantity.value()) continue;
    of_runs.push_back(*quantity.value());
    if (variant.by_seed.size() > 1) continue;
    if (const Summary summary = summarise(quantity.pages); summary.pages > 1) score.deviation = summary.deviation;
    score.interval = bootstrap_interval(quantity.pages);
  }
  score.over_runs = sample_of(of_runs);
  if (variant.by_seed.size() > 1) score.deviation = score.over_runs.deviation;
  if (const std::optional<TTest> test = t_test(score.over_runs)) score.interval = test->interval;
  return score;
}

VariantScores score_variant(const Variant& variant, std::span<const RunOutcome> runs, std::span<const Column> columns) {
  VariantScores scored{.variant = &variant, .has_one_run = runs.size() > 1, .size = size_of(variant.config)};
  for (const RunOutcome& run : runs) {
    scored.has_one_run &= !run.folder.empty() && run.folder == runs[0].folder;
    scored.failed += run.state == RunState::kFailed;
    scored.by_seed.emplace_back();
    if (run.state != RunState::kFinished) continue;
    ++scored.finished;
    scored.by_seed.back() = {&run, test_set_of(run.results), quantities_in(run.results.restored, columns)};
  }
  for (size_t column = 0; column < columns.size(); ++column) scored.scores.push_back(score_of(scored, column));
  std::vector<const RunOutcome*> finished;
  for (const ScoredRun* run : scored.runs()) finished.push_back(run->outcome);
  scored.convergence = convergence_of(finished, variant.config);
  return scored;
}

}  // namespace

std::vector<const ScoredRun*> VariantScores::runs() const {
  std::vector<const ScoredRun*> runs;
  for (const std::optional<ScoredRun>& run : by_seed) {
    if (run && (runs.empty() || !has_one_run)) runs.push_back(&*run);
  }
  return runs;
}

std::string Analysis::title() const {
  const bool is_on_val = reference().variant->config.scored_split == "val";
  return outcomes.study.title + (outcomes.study.small ? " (small scale)" : "") +
         (is_on_val ? " (scored on validation pages)" : "");
}

std::vector<size_t> Analysis::headline() const {
  std::vector<size_t> chosen;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].higher_is_better && (chosen.empty() || columns[i].name == "cer")) chosen.push_back(i);
  }
  return chosen;
}

std::vector<Quantity> quantities_in(const ScoreSheet& sheet, std::span<const Column> columns) {
  std::vector<Quantity> all = quantities_of(sheet), chosen;
  for (const Column& column : columns) {
    const auto found = find_named(all, column.name);
    chosen.push_back(found != all.end() ? *found : Quantity{column.name});
  }
  return chosen;
}

Analysis analyse(const Outcomes& outcomes) {
  Analysis analysis{outcomes, columns_of(outcomes)};
  for (size_t i = 0; i < outcomes.runs.size(); ++i) {
    analysis.variants.push_back(score_variant(outcomes.study.variants[i], outcomes.runs[i], analysis.columns));
  }
  compare_with_reference(analysis);
  return analysis;
}

}  // namespace inkmend
