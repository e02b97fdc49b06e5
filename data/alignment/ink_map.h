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

cv::Mat with_long_side(const cv::Mat& page, int long_side);

// From the pixels of a picture to those of its resized copy.
cv::Matx33d resizing(cv::Size from, cv::Size to);

inline cv::Point2d project(const cv::Matx33d& h, cv::Point2d p) {
  const double scale = 1 / (h(2, 0) * p.x + h(2, 1) * p.y + h(2, 2));
  return {(h(0, 0) * p.x + h(0, 1) * p.y + h(0, 2)) * scale, (h(1, 0) * p.x + h(1, 1) * p.y + h(1, 2)) * scale};
}

}  // namespace inkmend
