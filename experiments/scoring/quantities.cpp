#include "experiments/scoring/quantities.h"

namespace inkmend {

std::optional<double> Quantity::value() const {
  PageShare total;
  for (const PageShare& page : pages) total += page;
  return total.value();
}

std::vector<Quantity> quantities_of(const ScoreSheet& sheet) {
  std::vector<Quantity> quantities;
  const auto add = [&](const auto& measure) {
    quantities.push_back({std::string(measure.name), measure.higher_is_better, shares_of(sheet, measure)});
  };
  for (const Measure& measure : measures_of(sheet)) add(measure);
  for (const AddedScore& measure : added_to(sheet)) add(measure);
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
