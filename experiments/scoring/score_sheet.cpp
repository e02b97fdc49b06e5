#include "experiments/scoring/score_sheet.h"

#include <algorithm>

namespace inkmend {

std::vector<Measure> measures_of(const ScoreSheet& sheet) {
  std::vector<Measure> measures(kMeasures.begin(), kMeasures.end());
  const auto is_form = [](const ScoredPage& page) { return page.image.false_ink.has_value(); };
  if (std::none_of(sheet.begin(), sheet.end(), is_form)) {
    std::erase_if(measures, [](const Measure& measure) { return measure.only_on_forms; });
  }
  return measures;
}

std::vector<AddedScore> added_to(const ScoreSheet& sheet) {
  return sheet.empty() ? std::vector<AddedScore>{} : sheet.front().added;
}

std::optional<double> added_score(const ScoredPage& page, std::string_view name) {
  for (const AddedScore& score : page.added) {
    if (score.name == name) return score.value;
  }
  return {};
}

std::vector<PageShare> shares_of(const ScoreSheet& sheet, const Measure& measure) {
  std::vector<PageShare> shares;
  for (const ScoredPage& page : sheet) shares.push_back(measure.share_of(page.image));
  return shares;
}

std::vector<PageShare> shares_of(const ScoreSheet& sheet, const AddedScore& measure) {
  std::vector<PageShare> shares;
  for (const ScoredPage& page : sheet) shares.push_back(PageShare::of(added_score(page, measure.name)));
  return shares;
}

std::optional<TextScores> total_edits(const ScoreSheet& sheet, std::optional<Reading> ScoredPage::*which) {
  std::optional<TextScores> total;
  for (const ScoredPage& page : sheet) {
    if (const std::optional<Reading>& reading = page.*which) (total ? *total : total.emplace()) += reading->scores;
  }
  return total;
}

std::optional<DigitChanges> total_changes(const ScoreSheet& sheet) {
  std::optional<DigitChanges> total;
  for (const ScoredPage& page : sheet) {
    if (page.changes) (total ? *total : total.emplace()) += *page.changes;
  }
  return total;
}

}  // namespace inkmend
