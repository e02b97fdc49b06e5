// Small operations on grey images and masks.
#pragma once

#include <opencv2/imgproc.hpp>

namespace inkmend {

// The level that `share` of the 8-bit pixels do not exceed, among those where `mask`, if given, is not zero.
int quantile_of(const cv::Mat& pixels, double share, const cv::Mat& mask = {});

// OpenCV's filters, as expressions. Windows are rectangles.
cv::Mat blurred(const cv::Mat& pixels, double deviation);
cv::Mat averaged(const cv::Mat& pixels, cv::Size window);
cv::Mat morphed(const cv::Mat& pixels, cv::MorphTypes operation, cv::Size window);
// scale · part / whole
cv::Mat divided(const cv::Mat& part, const cv::Mat& whole, double scale);

// The square that reaches this many pixels each way, and at least one.
cv::Size square_of(double reach);

// The brightest, or the darkest, level in that square.
cv::Mat grown(const cv::Mat& pixels, double reach);
cv::Mat shrunk(const cv::Mat& pixels, double reach);

// Without whatever is dark and narrower than `widest`. Unlike a blur, this follows the edge of a shadow or a tinted
// cell.
cv::Mat without_strokes(const cv::Mat& page, double widest);

}  // namespace inkmend
