// Tells the print on a grey blank from its paper.
#pragma once

#include <opencv2/core/mat.hpp>

namespace inkmend {

// Scales the levels so that the paper of a scan is white. A blank that is white already keeps its pixels.
void whiten_paper(cv::Mat& blank, double dpi);

// 255 where the blank is darker than the local paper, and on dark bars with their lettering; grown by a pixel.
cv::Mat find_structure(const cv::Mat& blank, double dpi);

}  // namespace inkmend
