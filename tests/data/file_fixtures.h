// The bytes of image files, made without inkmend's own writer.
#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace inkmend {

// `format` is GraphicsMagick's name. Pixels have 8 or 16 bits and are grey, RGB or RGBA, unless `channels` says "CMYK".
std::string encode_as(const char* format, const cv::Mat& pixels, const char* channels = nullptr);

struct TiffPage {
  cv::Mat pixels;                // grey, 8 or 16 bits
  std::map<int, int> tags = {};  // beside those that it needs
};

// Uncompressed, each page's directory before its pixels.
std::string tiff_of(const std::vector<TiffPage>& pages);

std::string with_exif_orientation(const std::string& jpeg_or_png, int orientation);

struct PdfPage {
  std::string attributes;  // such as "/MediaBox [0 0 72 72]"
  std::string drawing;     // may place the scan with "/Scan Do", and write in the font /Sans
  cv::Mat scan = cv::Mat::zeros(1, 1, CV_8U);
};

std::string pdf_of(const std::vector<PdfPage>& pages);

}  // namespace inkmend
