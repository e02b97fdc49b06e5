// Whether two samples of one variable come from the same distribution. Neither may be empty.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

namespace inkmend {

// Equal bins, of which the last includes its upper edge.
struct Bins {
  double low, high;
  int count;

  double edge(int index) const { return low + (high - low) * index / count; }
  std::vector<int> tally(std::span<const double> values) const;
};

// KL(p ‖ q) in nats, of two tallies. Each bin gets half a count more, so that an empty one leaves it finite.
double kl_divergence(std::span<const int> p, std::span<const int> q);

struct EnergyTest {
  double distance;  // √(2 ∫ (F − G)²), as SciPy's energy_distance
  double p_value;
};

// Permutes until 100 permutations are as far apart as the samples (Besag and Clifford), or `most_permutations` are
// done. After one sort, a permutation takes linear time.
EnergyTest energy_test(std::span<const double> a, std::span<const double> b, int most_permutations, uint64_t seed);

}  // namespace inkmend
