#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace inkmend {

// The bytes of a PNG file holding 8-bit grey or RGB pixels. A dpi of 0 and an empty `software` are left out.
std::string encode_png(const cv::Mat& pixels, double dpi = 0, std::string_view software = {});

// The same, written atomically.
void write_png(const std::filesystem::path& path, const cv::Mat& pixels, double dpi = 0,
               std::string_view software = {});

// Whether the file starts as one that write_png() made under that name. An editor that saves it again changes this.
bool was_written_by(const std::filesystem::path& path, std::string_view software);

}  // namespace inkmend
