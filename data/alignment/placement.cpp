#include "data/alignment/placement.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace inkmend {
namespace {

// Of the Gaussian that keeps dithering and thin rules from aliasing, in the result's pixels.
constexpr double kPixelSigma = 0.35;
constexpr double kLeastShrinking = 1.2;

// `source` with no detail finer than pixels `shrinking` times as wide can hold.
cv::Mat without_aliasing(const cv::Mat& source, double shrinking) {
  if (shrinking < kLeastShrinking) return source;
  cv::Mat smaller = source, smooth;
  if (shrinking >= 4) {  // which keeps the blur small, and the sides within cv::remap's 32,767
    const int step = static_cast<int>(shrinking / 2);
    cv::resize(source, smaller, {std::max(1, source.cols / step), std::max(1, source.rows / step)}, 0, 0,
               cv::INTER_AREA);
    shrinking /= step;
  }
  cv::GaussianBlur(smaller, smooth, {}, kPixelSigma * std::sqrt(shrinking * shrinking - 1));
  return smooth;
}

}  // namespace

Resampled resample(const cv::Mat& source, const Placement& placement, cv::Size size, const cv::Matx33d& to_map) {
  const cv::Mat smooth = without_aliasing(source, magnification(placement.to_scan * to_map, cv::Point(size / 2)));
  const Placement in_smooth{resizing(source.size(), smooth.size()) * placement.to_scan, placement.curl};
  const cv::Rect2d reached(-0.5, -0.5, smooth.cols, smooth.rows);
  cv::Mat2f places(size);
  cv::Mat1b covered(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const cv::Point2d in_map(to_map(0, 0) * x + to_map(0, 2), to_map(1, 1) * y + to_map(1, 2));
      const cv::Point2d place = in_smooth.locate(in_map);
      places(y, x) = cv::Point2f(place);
      covered(y, x) = reached.contains(place) ? 255 : 0;
    }
  }
  cv::Mat pixels;
  cv::remap(smooth, pixels, places, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  return {pixels, covered};
}

double magnification(const cv::Matx33d& homography, cv::Point2d place) {
  const double depth = (homography * cv::Vec3d(place.x, place.y, 1))[2];
  return std::sqrt(std::abs(cv::determinant(homography) / (depth * depth * depth)));
}

}  // namespace inkmend
