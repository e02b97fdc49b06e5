// Small operations on 8-bit grey images and masks.
#pragma once

#include <opencv2/core/mat.hpp>

namespace inkmend {

// The level that `share` of the pixels do not exceed, among those where `mask`, if given, is not zero.
int quantile_of(const cv::Mat& pixels, double share, const cv::Mat& mask = {});

// The brightest, or the darkest, level in a square that reaches this many pixels each way, and at least one.
cv::Mat grown(const cv::Mat& pixels, double reach);
cv::Mat shrunk(const cv::Mat& pixels, double reach);

}  // namespace inkmend
