#include "experiments/restoration/tiler.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/core.hpp>

namespace inkmend {
namespace {

void identity(TileBatch, std::span<const float> in, std::span<float> out) {
  std::copy(in.begin(), in.end(), out.begin());
}

// Like a normalised network, it answers with a statistic of the whole tile.
void tile_mean(TileBatch batch, std::span<const float> in, std::span<float> out) {
  const size_t size = in.size() / batch.count;
  for (size_t first = 0; first < in.size(); first += size) {
    std::fill_n(&out[first], size, std::accumulate(&in[first], &in[first] + size, 0.0F) / static_cast<float>(size));
  }
}

cv::Mat noise(int height, int width, int channels, cv::RNG& random) {
  cv::Mat page(height, width, CV_8UC(channels));
  random.fill(page, cv::RNG::UNIFORM, 0, 256);
  return page;
}

void check_identity(const cv::Mat& page, const Tiling& tiling) {
  cv::Mat expected;
  page.convertTo(expected, CV_32F, 1.0 / 255);
  const cv::Mat restored = restore_tiled(page, tiling, [&](TileBatch batch, auto in, auto out) {
    CHECK(batch.height % tiling.side_multiple == 0);
    CHECK(batch.width % tiling.side_multiple == 0);
    identity(batch, in, out);
  });
  REQUIRE(restored.size() == page.size());
  REQUIRE(cv::checkRange(restored));
  CHECK(cv::norm(restored, expected, cv::NORM_INF) <= 1e-6);
}

TEST_CASE("tiler: tiles advance by three quarters, and the last is flush with the edge") {
  CHECK(tile_starts(300, 128) == std::vector{0, 96, 172});
  CHECK(tile_starts(320, 128) == std::vector{0, 96, 192});
  CHECK(tile_starts(129, 128) == std::vector{0, 1});
  CHECK(tile_starts(128, 128) == std::vector{0});
  CHECK(tile_starts(5, 128) == std::vector{0});
  CHECK(tile_starts(24, 10) == std::vector{0, 7, 14});
}

TEST_CASE("tiler: an identity network returns any page, unshifted, edges included") {
  cv::RNG random(1);
  check_identity(noise(300, 301, 1, random), {.tile = 128, .side_multiple = 16});
  check_identity(noise(300, 301, 1, random), {.tile = 0, .side_multiple = 16});
  check_identity(noise(1, 1, 1, random), {.tile = 256, .side_multiple = 16});
  check_identity(cv::Mat(300, 500, CV_8U, 230), {.tile = 128});
  for (int i = 0; i < 200; ++i) {
    const int multiple = 1 << random.uniform(0, 4), channels = i % 2 ? 1 : 3;
    const Tiling tiling{multiple * random.uniform(0, 9), multiple, channels, random.uniform(0, 4000)};
    check_identity(noise(random.uniform(1, 70), random.uniform(1, 70), channels, random), tiling);
  }
}

TEST_CASE("tiler: a network that adds 0.1 to every second tile leaves no step of 0.01") {
  int calls = 0;
  const cv::Mat page = restore_tiled(cv::Mat(300, 500, CV_8U, 128), {.tile = 128}, [&](TileBatch, auto in, auto out) {
    const float added = calls++ % 2 ? 0.1F : 0.0F;
    for (size_t i = 0; i < in.size(); ++i) out[i] = in[i] + added;
  });
  double darkest = 0, lightest = 0;
  cv::minMaxIdx(page, &darkest, &lightest);
  CHECK(lightest - darkest == doctest::Approx(0.1));
  CHECK(cv::norm(page.rowRange(0, 299), page.rowRange(1, 300), cv::NORM_INF) < 0.01);
  CHECK(cv::norm(page.colRange(0, 499), page.colRange(1, 500), cv::NORM_INF) < 0.01);
}

TEST_CASE("tiler: the weights are sin²(π(i+1)/(T+1))") {
  float answer = 0;
  const cv::Mat row = restore_tiled(cv::Mat(1, 14, CV_8U, 1), {.tile = 8}, [&](TileBatch, auto, std::span<float> out) {
    std::fill(out.begin(), out.end(), answer++);
  });
  const auto window = [](int i) { return std::pow(std::sin(std::numbers::pi * (i + 1) / 9), 2); };
  CHECK(row.at<float>(5) == 0);
  CHECK(row.at<float>(6) == doctest::Approx(window(0) / (window(0) + window(6))));
  CHECK(row.at<float>(7) == doctest::Approx(window(1) / (window(1) + window(7))));
  CHECK(row.at<float>(8) == 1);
}

TEST_CASE("tiler: a short side is extended by repeating its last row or column") {
  const cv::Mat page = (cv::Mat_<uint8_t>(2, 3) << 0, 0, 255, 255, 0, 0);
  std::vector<float> seen;
  restore_tiled(page, {.tile = 8, .side_multiple = 4},
                [&](TileBatch, auto in, auto) { seen.assign(in.begin(), in.end()); });
  CHECK(seen == std::vector<float>{0, 0, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
}

TEST_CASE("tiler: the size of a batch does not change a bit") {
  cv::RNG random(2);
  const cv::Mat page = noise(70, 101, 3, random);
  const cv::Mat singly = restore_tiled(page, {.tile = 16, .output_channels = 3}, tile_mean);
  for (const int64_t tiles : {2, 5, 32}) {
    const Tiling tiling{.tile = 16, .output_channels = 3, .batch_pixels = tiles * 16 * 16};
    const cv::Mat together = restore_tiled(page, tiling, [&](TileBatch batch, auto in, auto out) {
      CHECK(batch.count == tiles);
      tile_mean(batch, in, out);
    });
    CHECK(cv::norm(singly, together, cv::NORM_L1) == 0);
  }
}

}  // namespace
}  // namespace inkmend
