#include "experiments/report/study/comparison.h"

#include <algorithm>

#include "data/parallel.h"
#include "experiments/statistics/resampling.h"

namespace inkmend {
namespace {

void test_over_pages(Difference& difference, const Quantity& ours, const Quantity& theirs, bool awaits_seeds) {
  const std::vector<PairedPage> pages = pair_pages(ours.pages, theirs.pages);
  difference.value = difference_of(pages);
  difference.pages = static_cast<int>(pages.size());
  difference.interval = bootstrap_interval(pages);
  if (!difference.interval) {
    difference.why_untested = "too few pages";
  } else if (awaits_seeds) {
    // A test over pages is far easier to pass than the one over seeds that the study asks for.
    difference.why_untested = "too few seeds";
  } else {
    difference.p = permutation_p(pages);
  }
}

Difference compare(const VariantScores& ours, const VariantScores& theirs, size_t column) {
  std::vector<double> differences;
  const Quantity *our_run = nullptr, *their_run = nullptr;
  bool same_pages = true;
  for (size_t seed = 0; seed < ours.by_seed.size(); ++seed) {
    const std::optional<ScoredRun>&a = ours.by_seed[seed], &b = theirs.by_seed[seed];
    if (!a || !b || !a->quantities[column].value() || !b->quantities[column].value()) continue;
    our_run = &a->quantities[column];
    their_run = &b->quantities[column];
    differences.push_back(*our_run->value() - *their_run->value());
    same_pages &= a->test_set == b->test_set;
  }
  if (differences.empty()) return {};
  const Sample sample = sample_of(differences);
  Difference difference{sample.mean, sample.count};
  const std::optional<TTest> test = t_test(sample);
  if (test) difference.interval = test->interval;
  const bool is_one_pair = ours.by_seed.size() == 1 || (ours.has_one_run && theirs.has_one_run);
  if (!same_pages) {
    difference.why_untested = "other test pages";
  } else if (is_one_pair || sample.count == 1) {
    test_over_pages(difference, *our_run, *their_run, !is_one_pair);
  } else if (test) {
    difference.p = test->p;
  } else {
    difference.why_untested = "equal for all seeds";
  }
  return difference;
}

// The variants other than the reference, those with the same runs together.
using Family = std::vector<std::vector<VariantScores*>>;

void compare_in_column(const Analysis& analysis, const Family& family, size_t column) {
  std::vector<Difference> differences;
  std::vector<double> p_values;
  for (const std::vector<VariantScores*>& equals : family) {
    p_values.push_back(differences.emplace_back(compare(*equals[0], analysis.reference(), column)).p.value_or(1));
  }
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (size_t i = 0; i < family.size(); ++i) {
    Difference& difference = differences[i];
    if (difference.p) difference.holm_p = adjusted[i];
    if (difference.p && adjusted[i] <= kSignificance) {
      const bool is_better = (difference.value > 0) == analysis.columns[column].higher_is_better;
      difference.verdict = is_better ? Verdict::kBetter : Verdict::kWorse;
    }
    for (VariantScores* variant : family[i]) variant->scores[column].difference = difference;
  }
}

}  // namespace

void compare_with_reference(Analysis& analysis) {
  std::map<std::filesystem::path, std::vector<VariantScores*>> by_run;
  for (size_t i = 0; i < analysis.variants.size(); ++i) {
    if (i != analysis.outcomes.study.reference)
      by_run[analysis.outcomes.runs[i][0].folder].push_back(&analysis.variants[i]);
  }
  Family family;
  for (const auto& equals : by_run) family.push_back(equals.second);
  analysis.comparisons = static_cast<int>(family.size());
  for_each_in_parallel(static_cast<int>(analysis.columns.size()),
                       [&](int column) { compare_in_column(analysis, family, column); });
}

}  // namespace inkmend
