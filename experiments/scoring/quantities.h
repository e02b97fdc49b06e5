// Every number that a sheet of scores gives, in one form: image measures, error rates and added measures alike.
#pragma once
#include "experiments/scoring/scorer.h"

namespace inkmend {

// The value of any pages together is the sum of their amounts over the sum of their weights.
struct PageShare {
  double amount = 0, weight = 0;  // a page that lacks the measure weighs nothing

  PageShare& operator+=(const PageShare& other) {
    amount += other.amount;
    weight += other.weight;
    return *this;
  }
  std::optional<double> value() const { return weight > 0 ? std::optional(amount / weight) : std::nullopt; }
};

struct Quantity {
  std::string name;
  bool higher_is_better = true;
  std::vector<PageShare> pages{};
  std::optional<double> floor{};  // of an error rate: what OCR makes of the clean pages

  std::optional<double> value() const;
};

std::vector<Quantity> quantities_of(const ScoreSheet& sheet);

}  // namespace inkmend
