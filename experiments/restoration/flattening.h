// Takes shadows and uneven light off an aligned scan.
#pragma once
#include <opencv2/core/mat.hpp>

namespace inkmend {

// Bare paper in a flattened image. Below white, so that noise is not clipped.
inline constexpr int kFlatPaper = 200;

// 8-bit grey images of one size.
struct Flattened {
  cv::Mat scan;  // with its paper, tinted or not, at kFlatPaper
  cv::Mat tint;  // the blank's paper, without its print
  double level;  // of the scan's white paper, lifted if that is dim

  // The scan as it would be under even light.
  cv::Mat evenly_lit() const;
};

Flattened flatten(const cv::Mat& scan, const cv::Mat& blank, double dpi);

}  // namespace inkmend
