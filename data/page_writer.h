#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>

namespace inkmend {

// The bytes of a PNG file holding 8-bit grey or RGB pixels. A dpi of 0 is left out.
std::string encode_png(const cv::Mat& pixels, double dpi = 0);

// The same, written atomically.
void write_png(const std::filesystem::path& path, const cv::Mat& pixels, double dpi = 0);

}  // namespace inkmend
