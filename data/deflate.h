#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace inkmend {

// The image's bytes, row after row, as a zlib stream at the fastest level.
std::string deflate_quickly(const cv::Mat& image);

}  // namespace inkmend
