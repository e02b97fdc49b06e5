// The numbers of a study's report. They point into the outcomes that they were made of.
#pragma once
#include "experiments/cost.h"
#include "experiments/report/study/convergence.h"
#include "experiments/report/table.h"
#include "experiments/scoring/quantities.h"

namespace inkmend {

struct Column {
  std::string name;
  std::optional<bool> higher_is_better{};  // unknown until a run has the measure

  std::string heading() const { return name + (!higher_is_better ? "" : *higher_is_better ? " ↑" : " ↓"); }
};

struct ScoredRun {
  const RunOutcome* outcome;
  std::string test_set;              // equal for runs that were tested on the same pages
  std::vector<Quantity> quantities;  // one for each column, without pages if the run lacks the measure
};

// Of a variant from the reference.
struct Difference {
  std::optional<double> value{};
  int seeds = 0;  // that both have finished
  int pages = 0;  // if the interval is over pages and not over seeds
  std::optional<Interval> interval{};
  std::optional<double> p{}, holm_p{};
  std::string why_untested{};
  Verdict verdict = Verdict::kUndecided;
};

struct Score {
  Sample over_runs{};
  std::optional<double> deviation{};   // over pages if the study has one seed, else over seeds
  std::optional<Interval> interval{};  // of the mean, over the same
  bool lacks_pages = false;            // that the measure does not apply to
  Difference difference{};
};

struct VariantScores {
  const Variant* variant;
  std::vector<std::optional<ScoredRun>> by_seed{};  // empty unless finished
  bool has_one_run = false;                         // for all seeds, as a method that is not trained
  int finished = 0, failed = 0;                     // seeds
  std::vector<Score> scores{};                      // one for each column
  Convergence convergence{};
  Size size{};

  const std::string& name() const { return variant->name; }
  // The finished ones, each once.
  std::vector<const ScoredRun*> runs() const;
};

struct Analysis {
  const Outcomes& outcomes;
  std::vector<Column> columns{};
  std::vector<VariantScores> variants{};
  int comparisons = 0;  // with the reference; variants that are the same runs count once

  const VariantScores& reference() const { return variants[outcomes.study.reference]; }
  int seeds() const { return static_cast<int>(outcomes.study.seeds.size()); }
  // With what a table that travels alone must not be mistaken about.
  std::string title() const;
  // The columns to show first: the first one, and the character error rate.
  std::vector<size_t> headline() const;
};

Analysis analyse(const Outcomes& outcomes);

// One for each column.
std::vector<Quantity> quantities_in(const ScoreSheet& sheet, std::span<const Column> columns);

}  // namespace inkmend
