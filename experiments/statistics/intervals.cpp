#include "experiments/statistics/intervals.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace inkmend {

Sample sample_of(std::span<const double> values) {
  if (values.empty()) return {};
  const int count = static_cast<int>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count == 1) return {count, mean};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double deviation = std::sqrt(squares / (count - 1));
  const bool is_rounding = deviation <= 1e-12 * std::abs(mean);
  return {count, mean, is_rounding ? 0 : deviation};
}

std::optional<TTest> t_test(const Sample& sample) {
  if (!(sample.deviation > 0)) return {};
  const boost::math::students_t student(sample.count - 1);
  const double mean = *sample.mean, error = *sample.deviation / std::sqrt(sample.count);
  const double reach = error * quantile(complement(student, kSignificance / 2));
  return TTest{{mean - reach, mean + reach}, 2 * cdf(student, -std::abs(mean) / error)};
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return p_values[a] < p_values[b]; });
  std::vector<double> adjusted(order.size());
  double highest = 0, remaining = static_cast<double>(order.size());
  for (const size_t i : order) adjusted[i] = highest = std::clamp(remaining-- * p_values[i], highest, 1.0);
  return adjusted;
}

}  // namespace inkmend
