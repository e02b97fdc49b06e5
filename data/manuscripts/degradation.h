// What a camera and the years do to a page. Lengths are counted in the page's own stroke width, so a severity means
// the same at any resolution.
#pragma once

#include <map>
#include <opencv2/core.hpp>
#include <string>

namespace inkmend {

struct Degraded {
  cv::Mat pixels;  // of the clean page's size and type
  std::map<std::string, double> parameters;
};

// Defocus blur, motion blur or both, then sensor noise.
Degraded blur_page(const cv::Mat& clean, double severity, cv::RNG& random);

// Uneven fading, broken strokes, aged paper and wear, then mild blur and sensor noise.
Degraded age_page(const cv::Mat& clean, double severity, cv::RNG& random);

// In pixels, from 1.5 to 24.
double stroke_width_of(const cv::Mat& page);

}  // namespace inkmend
