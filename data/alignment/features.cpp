#include "data/alignment/features.h"

#include <algorithm>
#include <numeric>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

constexpr float kLoweRatio = 0.75F;
constexpr int kFewestInliers = 10;
// OpenCV doubles the picture first, and so reports every point a quarter of a pixel too far right and down.
constexpr float kSiftOffset = 0.25F;
constexpr int kFaintestInk = 16;
constexpr int kNeighbourhood = 6;  // pixels each way
// Ink is at least so many times the grain of the paper.
constexpr int kGrainMargin = 8;

// Brings the darkest ink of each neighbourhood to one level. SIFT keeps the features of highest contrast, which on pale
// print would all be the writing's.
cv::Mat with_even_contrast(const cv::Mat& ink) {
  const int paper = quantile_of(ink, 0.5), grain = paper - quantile_of(ink, 0.25);
  const cv::Mat above_paper = ink - paper;
  const cv::Mat darkest = averaged(grown(above_paper, kNeighbourhood), square_of(kNeighbourhood));
  return divided(above_paper, cv::max(darkest, kFaintestInk + kGrainMargin * grain), 200);
}

}  // namespace

Features features_of(const InkMap& map, Effort effort) {
  const cv::Mat even = with_even_contrast(with_long_side(map.ink, effort.side));
  cv::Mat descriptors;
  std::vector<cv::KeyPoint> found;
  cv::SIFT::create(effort.features)->detectAndCompute(even, cv::noArray(), found, descriptors);

  std::vector<int> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return found[a].response > found[b].response; });
  // SIFT keeps every tie, and a page of dots is nothing but ties.
  order.resize(std::min<size_t>(order.size(), effort.features));

  Features features;
  const cv::Matx33d to_page = (resizing(map.ink.size(), even.size()) * map.from_page).inv();
  for (const int i : order) {
    features.points.emplace_back(project(to_page, found[i].pt - cv::Point2f(kSiftOffset, kSiftOffset)));
    features.descriptors.push_back(descriptors.row(i));
  }
  return features;
}

Matches match_features(const Features& scan, const Features& blank, int strongest) {
  if (scan.points.empty() || blank.points.size() < 2) return {};
  std::vector<std::vector<cv::DMatch>> nearest;
  cv::BFMatcher(cv::NORM_L2)
      .knnMatch(scan.descriptors.rowRange(0, std::min(strongest, scan.descriptors.rows)), blank.descriptors, nearest,
                2);
  Matches matches;
  // Many features matched to one would all agree with a homography that shrinks the scan to a point.
  std::vector<bool> taken(blank.points.size());
  std::sort(nearest.begin(), nearest.end(), [](const auto& a, const auto& b) { return a[0] < b[0]; });
  for (const std::vector<cv::DMatch>& two : nearest) {
    if (two[0].distance >= kLoweRatio * two[1].distance || taken[two[0].trainIdx]) continue;
    taken[two[0].trainIdx] = true;
    matches.in_scan.push_back(scan.points[two[0].queryIdx]);
    matches.in_blank.push_back(blank.points[two[0].trainIdx]);
  }
  return matches;
}

std::optional<Consensus> find_consensus(const Matches& matches, double tolerance) {
  if (matches.count() < kFewestInliers) return {};
  // OpenCV's RANSAC seeds its own generator afresh on each call.
  cv::Mat homography = cv::findHomography(matches.in_scan, matches.in_blank, cv::RANSAC, tolerance);
  // Its inliers are those of four points, which may suit only their own part of the page. Each refit gathers more.
  int inliers = 0;
  while (!homography.empty()) {
    Matches agreeing;
    const cv::Matx33d so_far = homography;
    for (int i = 0; i < matches.count(); ++i) {
      if (cv::norm(cv::Point2f(project(so_far, matches.in_scan[i])) - matches.in_blank[i]) > tolerance) continue;
      agreeing.in_scan.push_back(matches.in_scan[i]);
      agreeing.in_blank.push_back(matches.in_blank[i]);
    }
    if (agreeing.count() < kFewestInliers) break;
    if (agreeing.count() <= inliers) return Consensus{so_far, agreeing.count()};
    inliers = agreeing.count();
    homography = cv::findHomography(agreeing.in_scan, agreeing.in_blank);
  }
  return {};
}

}  // namespace inkmend
