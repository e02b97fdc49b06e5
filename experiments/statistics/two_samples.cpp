#include "experiments/statistics/two_samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/splits.h"

namespace inkmend {
namespace {

constexpr int kEnoughAsFar = 100;

// Both samples as one, in which the first `chosen` items stand for the smaller sample.
class Pool {
 public:
  Pool(std::span<const double> smaller, std::span<const double> larger) : chosen_(smaller.size()) {
    std::vector<double> values(smaller.begin(), smaller.end());
    values.insert(values.end(), larger.begin(), larger.end());
    levels_ = values;
    std::sort(levels_.begin(), levels_.end());
    levels_.erase(std::unique(levels_.begin(), levels_.end()), levels_.end());
    at_or_below_.resize(levels_.size());
    for (const double value : values) {
      items_.push_back(static_cast<int>(std::lower_bound(levels_.begin(), levels_.end(), value) - levels_.begin()));
      ++at_or_below_[items_.back()];
    }
    std::partial_sum(at_or_below_.begin(), at_or_below_.end(), at_or_below_.begin());
  }

  // Not std::shuffle, whose results differ between standard libraries.
  void permute(uint64_t key) {
    for (size_t i = 0; i < chosen_; ++i) {
      std::swap(items_[i], items_[i + ((scramble(key + i) >> 32) * (items_.size() - i) >> 32)]);
    }
  }

  double squared_distance() {
    tally_.assign(levels_.size(), 0);
    for (size_t i = 0; i < chosen_; ++i) ++tally_[items_[i]];
    const auto m = static_cast<int64_t>(chosen_), all = std::ssize(items_);
    double sum = 0;
    for (int64_t level = 0, below = 0; level + 1 < std::ssize(levels_); ++level) {
      below += tally_[level];
      const auto gap = static_cast<double>(below * all - at_or_below_[level] * m);  // (F − G) · m · n, exactly
      sum += gap * gap * (levels_[level + 1] - levels_[level]);
    }
    return 2 * sum / std::pow(static_cast<double>(m * (all - m)), 2);
  }

 private:
  size_t chosen_;
  std::vector<double> levels_;  // the distinct values, in order
  std::vector<int> at_or_below_, tally_;
  std::vector<int> items_;  // each is the index of its level
};

}  // namespace

std::vector<int> Bins::tally(std::span<const double> values) const {
  std::vector<int> counts(count);
  for (const double value : values) {
    const double place = high > low ? (value - low) / (high - low) * count : 0;
    ++counts[static_cast<size_t>(std::clamp(place, 0.0, count - 1.0))];
  }
  return counts;
}

double kl_divergence(std::span<const int> p, std::span<const int> q) {
  const auto total = [](std::span<const int> counts) {
    return std::accumulate(counts.begin(), counts.end(), 0.5 * static_cast<double>(counts.size()));
  };
  const double p_total = total(p), q_total = total(q);
  double sum = 0;
  for (size_t i = 0; i < p.size(); ++i) {
    const double share = (p[i] + 0.5) / p_total;
    sum += share * std::log(share * q_total / (q[i] + 0.5));
  }
  return sum;
}

EnergyTest energy_test(std::span<const double> a, std::span<const double> b, int most_permutations, uint64_t seed) {
  Pool pool = a.size() <= b.size() ? Pool(a, b) : Pool(b, a);
  const double observed = pool.squared_distance();
  int as_far = 0;
  for (int done = 1; done <= most_permutations; ++done) {
    pool.permute(scramble(scramble(seed) + done));
    if (pool.squared_distance() >= observed * (1 - 1e-12)) ++as_far;  // a tie counts, however it was rounded
    if (as_far == kEnoughAsFar) return {std::sqrt(observed), static_cast<double>(as_far) / done};
  }
  return {std::sqrt(observed), (as_far + 1.0) / (most_permutations + 1)};
}

}  // namespace inkmend
