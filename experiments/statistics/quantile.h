#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

namespace inkmend {

// Interpolated between the two nearest values, as NumPy does. There must be one.
inline double interpolated_quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1), below = std::floor(place);
  return std::lerp(values.at(static_cast<size_t>(below)), values.at(static_cast<size_t>(std::ceil(place))),
                   place - below);
}

}  // namespace inkmend
