#include "experiments/checks/split_checks.h"

#include <algorithm>
#include <cmath>

#include "data/parallel.h"
#include "experiments/statistics/intervals.h"
#include "experiments/statistics/quantile.h"

namespace inkmend {
namespace {

constexpr int kBins = 20;

using BySplit = std::array<std::vector<double>, kSplits.size()>;

size_t index_of(Split split) { return static_cast<size_t>(split); }

ParameterSpread spread_of(const std::string& name, const BySplit& values) {
  ParameterSpread spread{name, {HUGE_VAL, -HUGE_VAL, kBins}};
  for (const std::vector<double>& split : values) {
    for (const double value : split)
      spread.bins = {std::min(spread.bins.low, value), std::max(spread.bins.high, value), kBins};
  }
  for (size_t i = 0; i < values.size(); ++i) {
    spread.tallies[i] = spread.bins.tally(values[i]);
    spread.having[i] = static_cast<int>(values[i].size());
  }
  return spread;
}

std::vector<double> ones_among(size_t ones, int all) {
  std::vector<double> values(all);
  std::fill_n(values.begin(), ones, 1);
  return values;
}

struct Comparison {
  SplitTest test;
  Bins bins;
  std::vector<double> train, other;
};

void add_comparisons(const ParameterSpread& spread, const BySplit& values, const SplitChecks& checks,
                     std::vector<Comparison>& comparisons) {
  const std::vector<double>& train = values[index_of(Split::kTrain)];
  for (const Split split : {Split::kVal, Split::kTest}) {
    const std::vector<double>& other = values[index_of(split)];
    const int train_size = checks.sizes[index_of(Split::kTrain)], other_size = checks.sizes[index_of(split)];
    if (!train.empty() && !other.empty() && spread.bins.high > spread.bins.low) {
      comparisons.push_back({{spread.name, split, true}, spread.bins, train, other});
    }
    if (train_size > 0 && other_size > 0 && spread.having != checks.sizes) {
      comparisons.push_back({{spread.name, split, false},
                             {0, 1, 2},
                             ones_among(train.size(), train_size),
                             ones_among(other.size(), other_size)});
    }
  }
}

AlignmentChecks alignment_of(std::span<const SurveyedDocument> documents, std::optional<Split> only) {
  AlignmentChecks checks{std::string(only ? split_name(*only) : "all")};
  std::vector<double> matches, inliers, ratios;
  for (const SurveyedDocument& document : documents) {
    if (document.split != only.value_or(document.split)) continue;
    ++checks.documents;
    if (!document.refusal.empty()) continue;
    ++checks.aligned;
    matches.push_back(document.matches);
    inliers.push_back(document.inliers);
    ratios.push_back(document.inlier_ratio);
  }
  if (checks.aligned == 0) return checks;
  const auto quartiles = [](const std::vector<double>& values) {
    return Quartiles{interpolated_quantile(values, 0.25), interpolated_quantile(values, 0.5),
                     interpolated_quantile(values, 0.75)};
  };
  checks.matches = quartiles(matches);
  checks.inliers = quartiles(inliers);
  checks.inlier_ratio = quartiles(ratios);
  return checks;
}

}  // namespace

SplitChecks check_splits(std::span<const SurveyedDocument> documents) {
  SplitChecks checks;
  std::map<std::string, BySplit> parameters;
  for (const SurveyedDocument& document : documents) {
    ++checks.sizes[index_of(document.split)];
    for (const auto& [name, value] : document.parameters) parameters[name][index_of(document.split)].push_back(value);
  }
  std::vector<Comparison> comparisons;
  for (const auto& [name, values] : parameters) {
    add_comparisons(checks.spreads.emplace_back(spread_of(name, values)), values, checks, comparisons);
  }

  // Enough for the least p-value to stay below the limit once it is adjusted.
  const int count = static_cast<int>(comparisons.size());
  const int permutations = std::max(9999, static_cast<int>(2 * count / kFalseAlarms));
  std::vector<double> p_values(count);
  for_each_in_parallel(count, [&](int i) {
    Comparison& pair = comparisons[i];
    pair.test.kl = kl_divergence(pair.bins.tally(pair.train), pair.bins.tally(pair.other));
    pair.test.energy = energy_test(pair.train, pair.other, permutations, i);
    p_values[i] = pair.test.energy.p_value;
  });
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (int i = 0; i < count; ++i) checks.tests.emplace_back(comparisons[i].test).adjusted_p = adjusted[i];
  return checks;
}

std::vector<AlignmentChecks> check_alignment(std::span<const SurveyedDocument> documents) {
  std::vector<AlignmentChecks> checks{alignment_of(documents, {})};
  for (const Split split : kSplits) checks.push_back(alignment_of(documents, split));
  return checks;
}

}  // namespace inkmend
