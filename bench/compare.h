// Distances between results. Each is infinite if the sizes differ or a value is not finite, so that a NaN never passes.
#pragma once
#include <cmath>
#include <vector>

namespace inkmend {
inline namespace rigging {  // so that these short names never meet the same ones from other folders

using Floats = std::vector<float>;

inline double largest_error(const Floats& actual, const Floats& expected) {
  if (actual.size() != expected.size()) return INFINITY;
  double largest = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    const double error = std::abs(double{actual[i]} - expected[i]);
    if (!std::isfinite(error)) return INFINITY;
    largest = std::max(largest, error);
  }
  return largest;
}

inline double dot(const Floats& a, const Floats& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += double{a[i]} * b[i];
  return sum;
}

// ‖actual − expected‖ / ‖expected‖.
inline double relative_error(const Floats& actual, const Floats& expected) {
  const double largest = largest_error(actual, expected);
  if (largest == 0 || std::isinf(largest)) return largest;
  Floats difference(actual.size());
  for (size_t i = 0; i < actual.size(); ++i) difference[i] = actual[i] - expected[i];
  return std::sqrt(dot(difference, difference) / dot(expected, expected));
}

}  // namespace rigging
}  // namespace inkmend
