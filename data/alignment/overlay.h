// A scan laid over the blank, as ink maps, and how well the two agree.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace inkmend {

// All of one size.
struct Overlay {
  cv::Mat1f printed, seen;  // the blank and the scan, band-passed; `seen` is 0 where the scan does not reach
  cv::Mat1b near_print, covered;
};

// Where the blank has print within a few pixels.
cv::Mat1b near_print_of(const cv::Mat1f& printed);

struct Agreement {
  double correlation = 0;  // the mean over small windows, where the blank has lettering that the scan covers
  double coverage = 0;     // the share of the blank's print that the scan reaches
  // The largest place where other print stands instead of the blank's, if it holds more than a few words and is no
  // label.
  std::optional<cv::Rect> changed{};
};

Agreement judge(const Overlay& overlay);

}  // namespace inkmend
