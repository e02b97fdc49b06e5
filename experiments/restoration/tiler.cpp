#include "experiments/restoration/tiler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace inkmend {
namespace {

constexpr int64_t kMaxTilesInBatch = 32;

// The tiles along one side of the page.
struct Axis {
  int length;  // of a tile on the page
  int padded;  // and as the network sees it
  std::vector<int> starts;
  std::vector<std::vector<float>> weights;  // of each tile; at any pixel, those of the tiles over it sum to 1

  Axis(int side, const Tiling& tiling)
      : length(tiling.tile == 0 ? side : std::min(side, tiling.tile)),
        padded((length + tiling.side_multiple - 1) / tiling.side_multiple * tiling.side_multiple),
        starts(tile_starts(side, length)) {
    std::vector<double> window(length), total(side);
    for (int i = 0; i < length; ++i) window[i] = std::pow(std::sin(std::numbers::pi * (i + 1) / (length + 1)), 2);
    for (const int start : starts) {
      for (int i = 0; i < length; ++i) total[start + i] += window[i];
    }
    for (const int start : starts) {
      std::vector<float>& shares = weights.emplace_back(length);
      for (int i = 0; i < length; ++i) shares[i] = static_cast<float>(window[i] / total[start + i]);
    }
  }
};

// The window is separable and the tiles form a grid, so weights normalised along each axis need no division later.
struct Grid {
  Axis down, across;

  size_t size() const { return down.starts.size() * across.starts.size(); }

  void cut(const cv::Mat& page, size_t tile, float* planes) const {
    const int top = down.starts[tile / across.starts.size()], left = across.starts[tile % across.starts.size()];
    const ptrdiff_t channels = page.channels();
    for (int channel = 0; channel < channels; ++channel) {
      for (int y = 0; y < down.padded; ++y, planes += across.padded) {
        const uint8_t* row = page.ptr<uint8_t>(top + std::min(y, down.length - 1), left) + channel;
#pragma omp simd
        for (int x = 0; x < across.length; ++x) planes[x] = static_cast<float>(row[x * channels]) / 255;
        std::fill(planes + across.length, planes + across.padded, planes[across.length - 1]);
      }
    }
  }

  void blend(const float* planes, size_t tile, cv::Mat& page) const {
    const size_t tile_row = tile / across.starts.size(), tile_column = tile % across.starts.size();
    const float* weights = across.weights[tile_column].data();
    const ptrdiff_t channels = page.channels();
    for (int channel = 0; channel < channels; ++channel) {
      for (int y = 0; y < down.length; ++y) {
        const float* values = planes + (ptrdiff_t{channel} * down.padded + y) * across.padded;
        const float row_weight = down.weights[tile_row][y];
        float* row = page.ptr<float>(down.starts[tile_row] + y, across.starts[tile_column]) + channel;
#pragma omp simd
        for (int x = 0; x < across.length; ++x) row[x * channels] += row_weight * weights[x] * values[x];
      }
    }
  }
};

}  // namespace

std::vector<int> tile_starts(int side, int tile) {
  std::vector<int> starts;
  for (int start = 0; start + tile < side; start += std::max(1, 3 * tile / 4)) starts.push_back(start);
  starts.push_back(std::max(0, side - tile));
  return starts;
}

cv::Mat restore_tiled(const cv::Mat& page, const Tiling& tiling, const TileNetwork& network) {
  const Grid grid{Axis(page.rows, tiling), Axis(page.cols, tiling)};
  const int64_t pixels = int64_t{grid.down.padded} * grid.across.padded;
  const auto count = static_cast<size_t>(std::clamp<int64_t>(tiling.batch_pixels / pixels, 1, kMaxTilesInBatch));
  const TileBatch batch{static_cast<int>(count), grid.down.padded, grid.across.padded};
  const size_t in_size = pixels * page.channels(), out_size = pixels * tiling.output_channels;

  std::vector<float> degraded(count * in_size), restored(count * out_size);
  cv::Mat blended = cv::Mat::zeros(page.size(), CV_32FC(tiling.output_channels));
  for (size_t first = 0; first < grid.size(); first += count) {
    const size_t used = std::min(count, grid.size() - first);
    for (size_t i = 0; i < used; ++i) grid.cut(page, first + i, &degraded[i * in_size]);
    network(batch, degraded, restored);
    for (size_t i = 0; i < used; ++i) grid.blend(&restored[i * out_size], first + i, blended);
  }
  return blended;
}

}  // namespace inkmend
