// Fits a scan to one page of the blank, and says how well that went.
#pragma once

#include "data/alignment/aligner.h"
#include "data/alignment/features.h"
#include "data/alignment/overlay.h"
#include "data/alignment/placement.h"

namespace inkmend {

// The long side of the ink maps that are laid over each other.
inline constexpr int kMapSide = 1000;

struct BlankPrint {
  explicit BlankPrint(const cv::Mat& blank);

  InkMap map;
  cv::Mat1f printed;
  cv::Mat1b near_print;
};

struct PageFit {
  int matches = 0, inliers = 0;
  Placement placement{};
  Agreement agreement{};
};

// `map` is the scan's. If the matches agree on no view of a sheet of paper, the correlation is 0.
PageFit fit_page(const cv::Mat& scan, const InkMap& map, const BlankPrint& blank, const Matches& matches, Warp warp);

}  // namespace inkmend
