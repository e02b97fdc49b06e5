// Takes shadows and uneven light off an aligned scan.
#pragma once
#include <opencv2/core/mat.hpp>

namespace inkmend {

// Bare paper in a flattened image. Below white, so that noise is not clipped.
inline constexpr int kFlatPaper = 200;

// 8-bit grey images of one size.
struct Flattened {
  Flattened(const cv::Mat& aligned, const cv::Mat& blank, double dpi);

  // The scan as it would be under even light, which is what a network is shown.
  cv::Mat evenly_lit() const;

  double scale;    // of lengths, which the code that finds ink gives in pixels at 200 dpi
  cv::Mat tint;    // the blank's paper, without its print
  cv::Mat around;  // the same without anything dark that is at most as broad as a large stamp
  cv::Mat ground;  // `tint` with its narrow cells too, and each tint spread as far as a scan would blur it
  cv::Mat paper;   // the scan without its strokes
  cv::Mat scan;    // with its paper, tinted or not, at kFlatPaper
  cv::Mat plain;   // with white paper, but its tints, bars and broad marks as they are
  cv::Mat shade;   // `paper` over that farther around, tints apart: below 255 in small shadows and broad marks
};

// The same as Flattened's, for less work.
cv::Mat evenly_lit(const cv::Mat& aligned, const cv::Mat& blank, double dpi);

}  // namespace inkmend
