// Where each pixel of the blank lies in a scan, and the scan resampled from there.
#pragma once

#include "data/alignment/curl.h"
#include "data/alignment/ink_map.h"

namespace inkmend {

// A place in the blank's ink map moves by the curl, and then goes through the homography.
struct Placement {
  cv::Matx33d to_scan;
  Curl curl{};

  cv::Point2d locate(cv::Point2d place) const {
    return project(to_scan, curl.is_flat() ? place : place + cv::Point2d(cv::Point2f(curl.at(place))));
  }
};

struct Resampled {
  cv::Mat pixels;   // the nearest edge of the source is repeated where it does not reach
  cv::Mat covered;  // 255 where it does
};

// A picture of `size`, whose pixels `to_map` takes to the blank's ink map.
Resampled resample(const cv::Mat& source, const Placement& placement, cv::Size size, const cv::Matx33d& to_map);

// How many pixels a side of one pixel at `place` becomes.
double magnification(const cv::Matx33d& homography, cv::Point2d place);

}  // namespace inkmend
