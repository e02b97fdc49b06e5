// Tells the print on a grey blank from its paper.
#pragma once

#include <opencv2/core/mat.hpp>

namespace inkmend {

struct PrintedPage {
  cv::Mat blank;      // with its levels scaled so that the paper of a scan is white
  cv::Mat structure;  // 255 where it is darker than the local paper, and on dark bars; grown by a pixel
};

PrintedPage find_print(const cv::Mat& grey, double dpi);

}  // namespace inkmend
