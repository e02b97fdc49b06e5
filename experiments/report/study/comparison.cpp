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

void compare_in_column(Analysis& analysis, size_t column) {
  std::vector<Difference*> family;
  std::vector<double> p_values;
  for (VariantScores& variant : analysis.variants) {
    if (&variant == &analysis.reference()) continue;
    Difference& difference = variant.scores[column].difference = compare(variant, analysis.reference(), column);
    family.push_back(&difference);
    p_values.push_back(difference.p.value_or(1));
  }
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (size_t i = 0; i < family.size(); ++i) {
    if (!family[i]->p) continue;
    family[i]->holm_p = adjusted[i];
    if (adjusted[i] > kSignificance) continue;
    const bool is_better = (family[i]->value > 0) == analysis.columns[column].higher_is_better;
    family[i]->verdict = is_better ? Verdict::kBetter : Verdict::kWorse;
  }
}

}  // namespace

void compare_with_reference(Analysis& analysis) {
  for_each_in_parallel(static_cast<int>(analysis.columns.size()),
                       [&](int column) { compare_in_column(analysis, column); });
}

}  // namespace inkmend
