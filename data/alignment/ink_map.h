// A page shrunk and freed of its lighting, which is all that alignment looks at.
#pragma once

#include <opencv2/core.hpp>

namespace inkmend {

struct InkMap {
  cv::Mat ink;            // CV_8UC1: the share of the paper's light that is absorbed, so 0 on paper
  cv::Matx33d from_page;  // from the page's pixels to the map's
};

InkMap ink_map_of(const cv::Mat& page, int long_side);

// CV_32FC1: strokes and words, without noise, tints or shadows.
cv::Mat band_pass(const cv::Mat& ink);

// From the pixels of a picture to those of its resized copy.
cv::Matx33d resizing(cv::Size from, cv::Size to);

// The level that `share` of the 8-bit pixels do not exceed.
int quantile_of(const cv::Mat& pixels, double share, const cv::Mat& mask = {});

}  // namespace inkmend
