#pragma once

#include <vector>

#include "data/forms/form.h"

namespace inkmend {

inline constexpr double kLeastFieldPoints = 2;  // of either side

// A field before the page has pixels.
struct PlacedField {
  Field field;
  cv::Rect2d points;  // from the top left of the page as it is shown
};

using PlacedFields = std::vector<PlacedField>;  // of one page

}  // namespace inkmend
