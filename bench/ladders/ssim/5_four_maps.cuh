// SSIM needs the variances of x and y only as their sum. In x + y and x − y, four filtered maps are enough.
#pragma once
#include "bench/ladders/ssim/4_tiles.cuh"

namespace inkmend::ssim_ladder::four_maps {

using naive::kC1;
using naive::kC2;

struct FourMaps {
  static constexpr int kCount = 4;
  float means[kCount] = {};

  INK_FN void add(float weight, float x, float y) {
    const float maps[kCount] = {x + y, x - y, (x + y) * (x + y), (x - y) * (x - y)};
    INK_UNROLL for (int m = 0; m < kCount; ++m) means[m] += weight * maps[m];
  }
  INK_FN float dissimilarity() const {
    const auto likeness = [](float of_sum, float of_gap, float c) {
      return (of_sum - of_gap + 2 * c) / (of_sum + of_gap + 2 * c);
    };
    const float sum_squared = means[0] * means[0], gap_squared = means[1] * means[1];
    return 1 - likeness(sum_squared, gap_squared, kC1) * likeness(means[2] - sum_squared, means[3] - gap_squared, kC2);
  }
};

template <class>
void rung(Tape& t, const Var& x, const Tensor& y) {
  tiles::by_tiles<FourMaps>(t, x, y);
}

}  // namespace inkmend::ssim_ladder::four_maps
