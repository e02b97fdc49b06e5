// From the scores of pages to that of all together.
#pragma once

#include <optional>
#include <span>

namespace inkmend {

// The value of any pages together is the sum of their amounts over the sum of their weights.
struct PageShare {
  double amount = 0, weight = 0;  // a page that lacks the measure weighs nothing

  static PageShare of(std::optional<double> value, double weight = 1) {
    return value ? PageShare{*value * weight, weight} : PageShare{};
  }
  PageShare& operator+=(const PageShare& other) {
    amount += other.amount;
    weight += other.weight;
    return *this;
  }
  std::optional<double> value() const { return weight > 0 ? std::optional(amount / weight) : std::nullopt; }
};

struct Summary {
  std::optional<double> mean;  // over the pages that have the measure; empty if none has
  double deviation = 0;        // their sample standard deviation, each by its weight; 0 for a single page
  int pages = 0;               // how many have it
  int left_out = 0;
};

Summary summarise(std::span<const PageShare> pages);

}  // namespace inkmend
