// The scores of pages, and their totals.
#pragma once
#include "eval/digits.h"
#include "eval/scores.h"
#include "eval/text_scores.h"

namespace inkmend {

struct Reading {
  std::string text;
  TextScores scores;
};

// Of a measure that the config adds.
struct AddedScore {
  std::string name;
  bool higher_is_better = true;
  std::optional<double> value{};  // empty if the page is too small for the measure's network
};

struct ScoredPage {
  std::string name;
  PageScores image{};
  std::optional<Reading> reading{}, floor{};  // of this page and of the clean one; only where there is a transcript
  std::optional<std::string> digits{};        // the fate of each; on a form, of those in all its fields
  std::optional<DigitChanges> changes{};      // since the degraded page, where that is known
  std::vector<AddedScore> added{};
};

using ScoreSheet = std::vector<ScoredPage>;

// Those of kMeasures that apply: the ones for forms only if its pages are forms.
std::vector<Measure> measures_of(const ScoreSheet& sheet);
// The measures that were added to its pages, as the first has them.
std::vector<AddedScore> added_to(const ScoreSheet& sheet);

std::optional<double> added_score(const ScoredPage& page, std::string_view name);

std::vector<PageShare> shares_of(const ScoreSheet& sheet, const Measure& measure);
std::vector<PageShare> shares_of(const ScoreSheet& sheet, const AddedScore& measure);
Summary summarise(const ScoreSheet& sheet, const auto& measure) { return summarise(shares_of(sheet, measure)); }

// The sum over the pages' `reading` or `floor`; empty if no page has one.
std::optional<TextScores> total_edits(const ScoreSheet& sheet, std::optional<Reading> ScoredPage::*which);
std::optional<DigitChanges> total_changes(const ScoreSheet& sheet);

}  // namespace inkmend
