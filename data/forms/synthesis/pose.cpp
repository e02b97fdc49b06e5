#include "data/forms/synthesis/pose.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/writing.h"
#include "data/splits.h"

namespace inkmend {

Pose::Pose(cv::Size page, double dpi, const Degradation& degradation) : page_(page) {
  const double mm = dpi / kMillimetresAnInch, curl = degradation.value("curl", 0) * mm;
  const cv::Point2f middle(static_cast<float>(page.width - 1) / 2, static_cast<float>(page.height - 1) / 2);
  motion_ =
      cv::getRotationMatrix2D_(middle, -degradation.value("rotation", 0), degradation.value("scale", 1)) +
      cv::Matx23d(0, 0, degradation.value("translation_x", 0) * mm, 0, 0, degradation.value("translation_y", 0) * mm);
  cv::Rect glass({}, page);
  for (const double x : {-curl, page.width - 1 + curl}) {
    for (const double y : {-curl, page.height - 1 + curl}) {
      const cv::Vec2d corner = motion_ * cv::Vec3d(x, y, 1);
      glass |= cv::Rect(cvRound(corner[0]), cvRound(corner[1]), 1, 1);
    }
  }
  motion_ -= cv::Matx23d(0, 0, glass.x, 0, 0, glass.y);
  cv::invertAffineTransform(motion_, back_);
  scan_ = glass.size();
  if (curl == 0) return;

  Dice dice(scramble(degradation.noise_seed ^ 1));
  const auto heading = [&] {
    const double angle = dice.within(CV_PI);
    return cv::Point2d(std::cos(angle), std::sin(angle));
  };
  for (Bend& wave : waves_) {
    const double frequency = dice.between(3, 12);
    wave = {frequency * heading(), 1.5 / frequency * heading(), dice.within(CV_PI)};
  }
  edge_ = {heading(), heading(), 0};
  edge_.phase = (std::abs(edge_.across.x) * page.width + std::abs(edge_.across.y) * page.height) /
                (2 * std::max(page.width, page.height));

  constexpr int kSteps = 16;
  double deepest = 0;
  for (int y = 0; y <= kSteps; ++y) {
    for (int x = 0; x <= kSteps; ++x) {
      deepest = std::max(deepest, cv::norm(curl_at(cv::Point2d(x * page.width, y * page.height) / kSteps)));
    }
  }
  depth_ = curl / deepest;
}

cv::Point2d Pose::curl_at(cv::Point2d place) const {
  constexpr double kLifted = 0.25;
  const cv::Point2d at = (place - cv::Point2d(page_) / 2) / std::max(page_.width, page_.height);
  const double rise = std::clamp(1 + (edge_.across.dot(at) - edge_.phase) / kLifted, 0.0, 1.2);
  cv::Point2d by = rise * rise * edge_.by;
  for (const Bend& wave : waves_) by += std::sin(wave.across.dot(at) + wave.phase) * wave.by;
  return by;
}

cv::Point2d Pose::to_page(cv::Point2d in_scan) const {
  const cv::Point2d flat = back_ * cv::Vec3d(in_scan.x, in_scan.y, 1);
  return flat + depth_ * curl_at(flat);
}

cv::Mat Pose::scan_of(const cv::Mat& page) const {
  cv::Mat scan;
  if (depth_ == 0) {
    cv::warpAffine(page, scan, motion_, scan_, cv::INTER_LINEAR, cv::BORDER_CONSTANT, 255);
    return scan;
  }
  // A coarse grid, enlarged, with a ring of nodes to spare since cv::resize does not extrapolate.
  constexpr int kStep = 8;
  cv::Mat2f nodes(scan_.height / kStep + 3, scan_.width / kStep + 3), places;
  for (int y = 0; y < nodes.rows; ++y) {
    for (int x = 0; x < nodes.cols; ++x) {
      nodes(y, x) = cv::Point2f(to_page({(x - 0.5) * kStep - 0.5, (y - 0.5) * kStep - 0.5}));
    }
  }
  cv::resize(nodes, places, {}, kStep, kStep, cv::INTER_LINEAR);
  cv::remap(page, scan, places(cv::Rect({kStep, kStep}, scan_)), cv::noArray(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
            255);
  return scan;
}

}  // namespace inkmend
