#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace inkmend {

// The image's bytes, row after row, as a zlib stream at the fastest level.
std::string deflate_quickly(const cv::Mat& image);

// The reverse, into a continuous image of the right shape. Throws if the stream is damaged or of another length.
void inflate_into(cv::Mat& image, std::string_view stream);

}  // namespace inkmend
