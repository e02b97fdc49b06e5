#include "experiments/restoration/broad_marks.h"

#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"
#include "experiments/restoration/parts.h"

namespace inkmend {
namespace {

// Where most of the step between the levels nearby is taken within a few pixels.
cv::Mat sharp_edges_of(const cv::Mat& paper, double scale) {
  constexpr double kMostOfStep = 0.75, kLeastStep = 0.1;
  const auto range_within = [&](double reach) -> cv::Mat { return grown(paper, reach) - shrunk(paper, reach); };
  const cv::Mat step = range_within(5 * scale);
  return (step > kMostOfStep * range_within(15 * scale)) & (step > kLeastStep * paper);
}

// Where the blank is dark farther each way than a scan blurs.
cv::Mat solid_print(const cv::Mat& blank, double scale) {
  constexpr int kDark = 90;
  return grown(blank, 4 * scale) < kDark;
}

}  // namespace

cv::Mat with_broad_marks(const cv::Mat& restored, const cv::Mat& blank, const Flattened& flattened) {
  constexpr int kPalestMark = 210, kTintSlack = 8;
  constexpr double kLettering = 30, kSharpShare = 0.55;
  const cv::Mat& shade = flattened.shade;
  // White lettering on a bar is dimmed by any blur, and would seem shaded.
  const cv::Mat shaded =
      (shade < kPalestMark) & ~grown(solid_print(blank, flattened.scale), kLettering * flattened.scale);
  if (cv::countNonZero(shaded) == 0) return restored;

  const cv::Mat rim = ~shrunk(shaded, 1), &ground = flattened.ground;
  cv::Mat border(shaded.size(), CV_8U, cv::Scalar(0));
  cv::rectangle(border, cv::Rect({}, border.size()), 255);
  const Parts parts(shaded);
  const std::vector<int> all = parts.areas_in(shaded), on_border = parts.areas_in(border);
  const std::vector<int> on_tint = parts.areas_in(ground < quantile_of(ground, 0.5) - kTintSlack);
  const std::vector<int> on_rim = parts.areas_in(rim);
  const std::vector<int> on_sharp_rim = parts.areas_in(rim & sharp_edges_of(flattened.paper, flattened.scale));
  // The table under a sheet reaches the border, and a copier may darken a tint.
  const cv::Mat marks = parts.mask_of([&](int part) {
    return on_border[part] == 0 && 2 * on_tint[part] <= all[part] && on_sharp_rim[part] >= kSharpShare * on_rim[part];
  });
  return restored.mul(shade | ~marks, 1.0 / 255);
}

cv::Mat light_on_dark(const cv::Mat& blank, const Flattened& flattened) {
  constexpr int kLight = 165;
  constexpr double kSpeck = 1, kReach = 15;
  const double scale = flattened.scale;
  // Within an area too large for any paper to be near, the scan's light is not known.
  const cv::Mat solid = solid_print(blank, scale) & (flattened.around > kLight);
  return grown(solid & (shrunk(flattened.plain, kSpeck * scale) > kLight), kReach * scale);
}

}  // namespace inkmend
