// Where values fall along one axis of a plot, and which of them are named.
#pragma once
#include <span>

#include "experiments/report/plot.h"

namespace inkmend {

struct Tick {
  double value;
  std::string label;
};

class Ruler {
 public:
  // Spans those of the values that it can show.
  Ruler(const PlotAxis& axis, std::span<const double> values);

  bool can_show(double value) const { return std::isfinite(value) && (axis_.scale != Scale::kLog || value > 0); }
  // 0 at the low end and 1 at the high one.
  double fraction(double value) const { return (stretched(value) - low_) / (high_ - low_); }
  std::vector<Tick> ticks() const;

 private:
  double stretched(double value) const;

  const PlotAxis& axis_;
  double low_ = HUGE_VAL, high_ = -HUGE_VAL;  // stretched
};

}  // namespace inkmend
