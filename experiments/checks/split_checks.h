// Whether a set's splits were degraded alike, and how well they aligned.
#pragma once
#include "experiments/checks/set_survey.h"
#include "experiments/statistics/two_samples.h"

namespace inkmend {

// The chance that anything is flagged in a set whose splits were drawn alike.
inline constexpr double kFalseAlarms = 0.01;

struct ParameterSpread {
  std::string name;
  Bins bins;                                               // shared by the splits
  std::array<std::vector<int>, kSplits.size()> tallies{};  // of the documents that have it
  std::array<int, kSplits.size()> having{};
};

// Of the training split with another.
struct SplitTest {
  std::string parameter;
  Split other;
  bool of_values;  // otherwise of how often the step applies
  double kl = 0;
  EnergyTest energy{};
  double adjusted_p = 1;  // by Holm, for all of the set's tests

  bool flagged() const { return adjusted_p <= kFalseAlarms; }
};

struct SplitChecks {
  std::array<int, kSplits.size()> sizes{};
  std::vector<ParameterSpread> spreads{};
  std::vector<SplitTest> tests{};
};

SplitChecks check_splits(std::span<const SurveyedDocument> documents);

struct Quartiles {
  double lower = 0, median = 0, upper = 0;
};

struct AlignmentChecks {
  std::string split;  // or "all"
  int documents = 0, aligned = 0;
  Quartiles matches{}, inliers{}, inlier_ratio{};  // of those that aligned
};

std::vector<AlignmentChecks> check_alignment(std::span<const SurveyedDocument> documents);

}  // namespace inkmend
