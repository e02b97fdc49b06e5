#include "data/alignment/block_matching.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace inkmend {
namespace {

constexpr int kBlock = 24, kReach = 7, kShortReach = 2;
constexpr double kLeastScore = 0.6, kSureScore = 0.7;
// The mean squared gradient at which a block has half its full weight.
constexpr double kHalfWeightGradient = 2;
// Along a bare rule every place scores alike, and staying put must win.
constexpr float kCostOfMoving = 0.002F;

using Scores = cv::Matx<float, 2 * kReach + 1, 2 * kReach + 1>;

// Normalised correlation for each movement. cv::matchTemplate goes through Fourier transforms, which at this size cost
// several times more.
Scores scores_around(const Overlay& overlay, cv::Rect block, int reach) {
  const float printed_norm = static_cast<float>(cv::norm(overlay.printed(block)));
  Scores scores = Scores::all(-1);
  for (int dy = -reach; dy <= reach; ++dy) {
    for (int dx = -reach; dx <= reach; ++dx) {
      float shared[kBlock] = {}, energy[kBlock] = {};
      for (int y = block.y; y < block.y + kBlock; ++y) {
        const float *printed = overlay.printed[y] + block.x, *seen = overlay.seen[y + dy] + block.x + dx;
#pragma GCC unroll 6
        for (int x = 0; x < kBlock; ++x) {
          shared[x] += printed[x] * seen[x];
          energy[x] += seen[x] * seen[x];
        }
      }
      scores(dy + kReach, dx + kReach) = std::accumulate(shared, shared + kBlock, 0.F) /
                                         (printed_norm * std::sqrt(std::accumulate(energy, energy + kBlock, 1.F)));
    }
  }
  return scores;
}

cv::Point best_of(const Scores& scores) {
  cv::Point best;
  float highest = -2;
  for (int y = 0; y < Scores::rows; ++y) {
    for (int x = 0; x < Scores::cols; ++x) {
      const float score =
          scores(y, x) - kCostOfMoving * static_cast<float>(std::abs(x - kReach) + std::abs(y - kReach));
      if (score > highest) std::tie(highest, best) = std::pair(score, cv::Point(x, y));
    }
  }
  return best;
}

// Of the parabola through three scores, from the middle one.
float summit(float before, float middle, float after) {
  const float bend = 2 * middle - before - after;
  return bend > 0 ? std::clamp((after - before) / (2 * bend), -0.5F, 0.5F) : 0;
}

struct Peak {
  cv::Vec2f movement;
  float score;
};

// Empty if the scores still rise at the edge of the search.
std::optional<Peak> find_peak(const Overlay& overlay, cv::Rect block, int reach) {
  const Scores scores = scores_around(overlay, block, reach);
  const auto [x, y] = best_of(scores);
  if (std::max(std::abs(x - kReach), std::abs(y - kReach)) >= reach) return {};
  const cv::Vec2f fraction(summit(scores(y, x - 1), scores(y, x), scores(y, x + 1)),
                           summit(scores(y - 1, x), scores(y, x), scores(y + 1, x)));
  return Peak{cv::Vec2f(cv::Vec2i(x - kReach, y - kReach)) + fraction, scores(y, x)};
}

// How firmly the block's print fixes each axis when the other is unknown: a slanting rule fixes neither.
cv::Vec2f firmness(const cv::Mat1f& along_x, const cv::Mat1f& along_y) {
  const double area = kBlock * kBlock, xy = along_x.dot(along_y) / area;
  const double xx = along_x.dot(along_x) / area + 1e-3, yy = along_y.dot(along_y) / area + 1e-3;
  const auto weight = [](double gradient) { return static_cast<float>(gradient / (gradient + kHalfWeightGradient)); };
  return {weight(xx - xy * xy / yy), weight(yy - xy * xy / xx)};
}

}  // namespace

std::vector<Shift> match_blocks(const Overlay& overlay, int step) {
  cv::Mat1f along_x, along_y;
  cv::Sobel(overlay.printed, along_x, CV_32F, 1, 0, 1, 0.5);
  cv::Sobel(overlay.printed, along_y, CV_32F, 0, 1, 1, 0.5);
  std::vector<Shift> shifts;
  for (int y = kReach; y + kBlock + kReach <= overlay.printed.rows; y += step) {
    for (int x = kReach; x + kBlock + kReach <= overlay.printed.cols; x += step) {
      const cv::Rect block(x, y, kBlock, kBlock);
      if (cv::countNonZero(overlay.near_print(block)) < block.area() / 8) continue;
      if (cv::countNonZero(overlay.covered(block)) < block.area()) continue;
      std::optional<Peak> peak = find_peak(overlay, block, kShortReach);
      if (!peak || peak->score < kSureScore) peak = find_peak(overlay, block, kReach);
      if (!peak || peak->score < kLeastScore) continue;
      shifts.push_back({.at = cv::Point2f(block.tl() + block.br() - cv::Point(1, 1)) / 2,
                        .by = peak->movement,
                        .weight = firmness(along_x(block), along_y(block)) * std::pow(peak->score, 4)});
    }
  }
  return shifts;
}

}  // namespace inkmend
