#pragma once

#include <cmath>
#include <opencv2/core/types.hpp>

namespace inkmend {

// By `x` at the left and at the right, and by `y` at the top and at the bottom. Negative ones narrow it.
template <class Number>
cv::Rect_<Number> widened(const cv::Rect_<Number>& box, Number x, Number y) {
  return {box.x - x, box.y - y, box.width + 2 * x, box.height + 2 * y};
}

// Clockwise, where y points down.
inline cv::Matx22d rotation_by(double degrees) {
  const double cosine = std::cos(degrees * CV_PI / 180), sine = std::sin(degrees * CV_PI / 180);
  return {cosine, -sine, sine, cosine};
}

}  // namespace inkmend
