// Draws a plot's series inside its frame.
#pragma once
#include <string_view>

#include "experiments/report/ruler.h"

namespace inkmend {

inline constexpr double kLetterWidth = 7.3;  // a generous mean, since the viewer picks the font

struct Frame {
  const Plot& plot;
  Ruler x, y;
  double left = 0, right = 0, top = 0, bottom = 0;

  bool lies_down() const { return plot.y.scale == Scale::kCategories; }
  bool can_show(const PlotPoint& point) const { return x.can_show(point.x) && y.can_show(point.y); }
  double across(double value) const;
  double down(double value) const;
};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text, std::string_view more = "");

std::string draw_series(const Frame& frame, size_t index);
// A sample of it for the legend, 24 wide.
std::string draw_key(const Plot& plot, size_t index, double left, double y);
std::string draw_point_labels(const Frame& frame);

}  // namespace inkmend
