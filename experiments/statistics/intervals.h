// Means of a few runs, and how far to trust them.
#pragma once
#include <optional>
#include <span>
#include <vector>

namespace inkmend {

inline constexpr double kSignificance = 0.05;  // so intervals are of 95%

struct Interval {
  double low, high;
};

struct Sample {
  int count = 0;
  std::optional<double> mean{};
  std::optional<double> deviation{};  // with n - 1, so of two values or more
};

Sample sample_of(std::span<const double> values);

struct TTest {
  Interval interval;  // of the mean
  double p;           // two-sided, against a mean of 0
};

// Student's. Given differences, it is the paired test. Values that do not vary give no measure of noise, so no test.
std::optional<TTest> t_test(const Sample& sample);

// Holm's step-down adjustment, in the order given.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace inkmend
