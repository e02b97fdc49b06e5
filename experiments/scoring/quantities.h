// Every number that a sheet of scores gives, in one form: image measures, error rates and added measures alike.
#pragma once
#include "experiments/scoring/score_sheet.h"

namespace inkmend {

struct Quantity {
  std::string name;
  bool higher_is_better = true;
  std::vector<PageShare> pages{};
  std::optional<double> floor{};  // of an error rate: what OCR makes of the clean pages

  std::optional<double> value() const;
};

std::vector<Quantity> quantities_of(const ScoreSheet& sheet);

}  // namespace inkmend
