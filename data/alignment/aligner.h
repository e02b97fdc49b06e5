// Finds which page of a blank form a scan shows, and maps the scan onto it.
#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

#include "data/forms/form.h"

namespace inkmend {

struct Alignment {
  std::string refusal{};  // why this is not the form, as in "the page is empty"; empty if it is
  int page = 0;           // of the form, from 0
  int matches = 0, inliers = 0;
  double correlation = 0;    // of the warped scan with the blank, which is what accepts or refuses
  cv::Matx33d homography{};  // from the scan's pixels to the blank's
  cv::Mat pixels{};          // the scan in canonical space; the level of its paper where it does not reach
  cv::Mat covered{};         // 255 where it does
  // Where a pixel of the blank lies in the scan, curl included. These last four are empty for a refused scan.
  std::function<cv::Point2d(cv::Point2d)> locate{};

  double inlier_ratio() const { return matches == 0 ? 0 : static_cast<double>(inliers) / matches; }
};

enum class Warp {
  kHomography,  // as published
  kFollowCurl,  // then a smooth correction, where the paper was not flat
};

class Aligner {
 public:
  // Keeps a reference to the form.
  explicit Aligner(const Form& form);
  ~Aligner();

  // `scan` is 8-bit grey, at any quarter turn. The same scan gives the same bytes, and threads may call this at once.
  Alignment align(const cv::Mat& scan, Warp warp = Warp::kFollowCurl) const;

 private:
  struct Pages;
  std::unique_ptr<Pages> pages_;
};

}  // namespace inkmend
