#include "data/alignment/placement.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

// Of the Gaussian that keeps dithering and thin rules from aliasing, in the result's pixels.
constexpr double kPixelSigma = 0.35;
constexpr double kLeastShrinking = 1.2;
// Places take eight times the memory of pixels.
constexpr int kStripRows = 64;

// `source` with no detail finer than pixels `shrinking` times as wide can hold.
cv::Mat without_aliasing(const cv::Mat& source, double shrinking) {
  if (shrinking < kLeastShrinking) return source;
  cv::Mat smaller = source;
  if (shrinking >= 4) {  // which keeps the blur small, and the sides within cv::remap's 32,767
    const int step = static_cast<int>(shrinking / 2);
    cv::resize(source, smaller, {std::max(1, source.cols / step), std::max(1, source.rows / step)}, 0, 0,
               cv::INTER_AREA);
    shrinking /= step;
  }
  return blurred(smaller, kPixelSigma * std::sqrt(shrinking * shrinking - 1));
}

}  // namespace

Resampled resample(const cv::Mat& source, const Placement& placement, cv::Size size, const cv::Matx33d& to_map) {
  const cv::Mat smooth = without_aliasing(source, magnification(placement.to_scan * to_map, cv::Point(size / 2)));
  const Placement in_smooth{resizing(source.size(), smooth.size()) * placement.to_scan, placement.curl};
  const cv::Rect2d reached(-0.5, -0.5, smooth.cols, smooth.rows);
  cv::Mat1b pixels(size), covered(size);
  cv::Mat2f places;
  for (int top = 0; top < size.height; top += kStripRows) {
    places.create(std::min(kStripRows, size.height - top), size.width);
    for (int y = top; y < top + places.rows; ++y) {
      cv::Vec2f* place_row = places[y - top];
      uint8_t* covered_row = covered[y];
      const double map_y = to_map(1, 1) * y + to_map(1, 2), step = to_map(0, 0), left = to_map(0, 2);
      for (int x = 0; x < size.width; ++x) {
        const cv::Point2d place = in_smooth.locate({step * x + left, map_y});
        place_row[x] = cv::Point2f(place);
        covered_row[x] = reached.contains(place) ? 255 : 0;
      }
    }
    cv::remap(smooth, pixels.rowRange(top, top + places.rows), places, cv::noArray(), cv::INTER_CUBIC,
              cv::BORDER_REPLICATE);
  }
  return {pixels, covered};
}

double magnification(const cv::Matx33d& homography, cv::Point2d place) {
  const double depth = (homography * cv::Vec3d(place.x, place.y, 1))[2];
  return std::sqrt(std::abs(cv::determinant(homography) / (depth * depth * depth)));
}

}  // namespace inkmend
