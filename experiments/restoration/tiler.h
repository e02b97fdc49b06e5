// Runs a network over a page of any size, in overlapping tiles that are blended with a Hann window.
#pragma once
#include <functional>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "nn/predictor.h"

namespace inkmend {

// Takes and gives [count, channels, height, width], as Predictor::run does.
using TileNetwork = std::function<void(TileBatch, std::span<const float> degraded, std::span<float> restored)>;

struct Tiling {
  int tile = 0;           // the side; 0 takes the page in one piece
  int side_multiple = 1;  // a shorter side is extended to a multiple of this by repeating its last row or column
  int output_channels = 1;
  int64_t batch_pixels = 0;  // tiles go to the network together, as many as fit in this
};

// Where the tiles start along a side: every ⌊3·tile/4⌋ pixels, the last flush with the edge.
std::vector<int> tile_starts(int side, int tile);

// From 8-bit channels to float32, with 0 black and 1 white, not clamped.
// The count of a batch depends only on the size of its tiles, so a tile meets the same kernels wherever it lies.
cv::Mat restore_tiled(const cv::Mat& page, const Tiling& tiling, const TileNetwork& network);

}  // namespace inkmend
