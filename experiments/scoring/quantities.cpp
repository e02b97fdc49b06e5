#include "experiments/scoring/quantities.h"

namespace inkmend {

std::optional<double> Quantity::value() const {
  PageShare total;
  for (const PageShare& page : pages) total += page;
  return total.value();
}

std::vector<Quantity> quantities_of(const ScoreSheet& sheet) {
  std::vector<Quantity> quantities;
  for (const Measure& measure : measures_of(sheet)) {
    Quantity& quantity = quantities.emplace_back(Quantity{std::string(measure.name), measure.higher_is_better});
    for (const ScoredPage& page : sheet) {
      const std::optional<double>& score = page.image.*measure.score;
      const double weight = measure.weight ? page.image.*measure.weight : 1;
      quantity.pages.push_back(score ? PageShare{*score * weight, weight} : PageShare{});
    }
  }
  for (const AddedScore& measure : added_to(sheet)) {
    Quantity& quantity = quantities.emplace_back(Quantity{measure.name, measure.higher_is_better});
    for (const ScoredPage& page : sheet) {
      const std::optional<double> score = added_score(page, measure.name);
      quantity.pages.push_back(score ? PageShare{*score, 1} : PageShare{});
    }
  }
  const std::optional<TextScores> floor = total_edits(sheet, &ScoredPage::floor);
  if (!total_edits(sheet, &ScoredPage::reading)) return quantities;
  for (const TextMeasure& measure : kTextMeasures) {
    Quantity& quantity = quantities.emplace_back(Quantity{std::string(measure.name), false});
    if (floor) quantity.floor = (*floor.*measure.edits).rate();
    for (const ScoredPage& page : sheet) {
      const Edits edits = page.reading ? page.reading->scores.*measure.edits : Edits{};
      quantity.pages.push_back({static_cast<double>(edits.total()), static_cast<double>(edits.length)});
    }
  }
  if (!total_changes(sheet)) return quantities;
  for (const DigitMeasure& measure : kDigitMeasures) {
    Quantity& quantity = quantities.emplace_back(Quantity{std::string(measure.name), false});
    for (const ScoredPage& page : sheet) {
      const DigitChanges changes = page.changes.value_or(DigitChanges{});
      quantity.pages.push_back(
          {static_cast<double>(changes.*measure.count), static_cast<double>(changes.right_before)});
    }
  }
  return quantities;
}

}  // namespace inkmend
