#pragma once

#include <cstdint>

#include "data/pairs.h"

namespace inkmend {

// Made-up typewritten pages with stains, shading, blur and noise. They need no fonts and no files.
struct DrawnPagesConfig {
  uint64_t seed = 1;
  int count = 40;  // split 7:1:2 into train, val and test; at least 3
  int width = 512;
  int height = 320;
  int channels = 1;  // 1 or 3
};

// Page i of a split depends only on (seed, split, i).
PairSet draw_pair_set(const DrawnPagesConfig& config);

}  // namespace inkmend
