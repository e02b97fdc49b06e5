#include "experiments/doubt/uncertainty.h"

#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

// How far each pixel is from both the darkest and the brightest near it.
cv::Mat indecision_of(const cv::Mat& grey) {
  const cv::Mat above = grey - shrunk(grey, 2), below = grown(grey, 2) - grey;
  return cv::min(above, below);
}

}  // namespace

cv::Mat restore_shifted(Restorer& restorer, const cv::Mat& page) {
  constexpr int kShift = 37;  // odd, so that it matters at every depth
  cv::Mat moved;
  cv::copyMakeBorder(page, moved, kShift, 0, kShift, 0, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return restorer.restore(moved)(cv::Rect({kShift, kShift}, page.size())).clone();
}

cv::Mat uncertainty_of(const cv::Mat& restored, const cv::Mat& shifted) {
  constexpr double kGain = 6;  // fills the range
  const cv::Mat grey = convert_colour(restored, Colour::kGrey);
  cv::Mat map;
  cv::absdiff(grey, convert_colour(shifted, Colour::kGrey), map);
  cv::multiply(blurred(cv::Mat1f(map), 3), blurred(cv::Mat1f(indecision_of(grey)), 0.7), map);
  cv::sqrt(map, map);
  map.convertTo(map, CV_8U, kGain);
  return map;
}

}  // namespace inkmend
