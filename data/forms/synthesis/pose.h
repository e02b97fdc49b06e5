// How a sheet lies in its scan: shifted, turned, scaled and curled.
#pragma once

#include <array>

#include "data/forms/synthesis/chain.h"

namespace inkmend {

class Pose {
 public:
  Pose(cv::Size page, double dpi, const Degradation& degradation);

  // The place on the page that a pixel of the scan shows.
  cv::Point2d to_page(cv::Point2d in_scan) const;

  // Larger than the page where that would leave it, so that no ink is cut off.
  cv::Mat scan_of(const cv::Mat& page) const;

 private:
  // The paper rises along `across`, and its print seems to move by `by`. Lengths are in the page's long side.
  struct Bend {
    cv::Point2d across, by;
    double phase;
  };

  cv::Point2d curl_at(cv::Point2d place) const;

  cv::Size page_, scan_;
  cv::Matx23d motion_, back_;
  std::array<Bend, 3> waves_{};
  Bend edge_{};       // which lifts off the table
  double depth_ = 0;  // 0 for a flat sheet
};

}  // namespace inkmend
