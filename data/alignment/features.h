// SIFT, brute-force matching, Lowe's ratio test and RANSAC.
#pragma once

#include <optional>
#include <vector>

#include "data/alignment/ink_map.h"

namespace inkmend {

// The strongest come first.
struct Features {
  std::vector<cv::Point2f> points;  // in the page's pixels
  cv::Mat descriptors;
};

struct Effort {
  int side;  // the long one, of the picture that SIFT sees
  int features;
};

Features features_of(const InkMap& map, Effort effort);

struct Matches {
  std::vector<cv::Point2f> in_scan, in_blank;

  int count() const { return static_cast<int>(in_scan.size()); }
};

// Looks for the `strongest` of the scan's features among all the blank's.
Matches match_features(const Features& scan, const Features& blank, int strongest);

struct Consensus {
  cv::Matx33d homography;  // from the scan to the blank
  int inliers = 0;
};

// `tolerance` is in the blank's pixels. Empty if too few matches agree.
std::optional<Consensus> find_consensus(const Matches& matches, double tolerance);

}  // namespace inkmend
