// Measures of the shape of strokes. Both are empty if the clean page has no ink.
#pragma once

#include "eval/ink.h"

namespace inkmend {

// F1 of the ink's boundary, where a boundary pixel counts if the other boundary is within 2 pixels.
std::optional<double> bf1(const InkMasks& ink);

// The harmonic mean of the shares of each page's centre lines that lie on the other page's ink.
std::optional<double> cldice(const InkMasks& ink);

// Zhang and Suen's thinning. Outside the image is paper.
cv::Mat centre_lines(const cv::Mat& ink);

}  // namespace inkmend
