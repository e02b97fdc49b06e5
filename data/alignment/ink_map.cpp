#include "data/alignment/ink_map.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

// In the map's pixels. Anything dark and wider than a stroke counts as shadow.
constexpr int kWidestStroke = 14;
constexpr double kFineSigma = 1, kCoarseSigma = 3;
// Keeps the grain of a dark table from becoming ink.
constexpr int kDarkestPaper = 24;

}  // namespace

cv::Mat with_long_side(const cv::Mat& page, int long_side) {
  const double scale = static_cast<double>(long_side) / std::max(page.rows, page.cols);
  const cv::Size size(std::max(1, cvRound(page.cols * scale)), std::max(1, cvRound(page.rows * scale)));
  cv::Mat resized;
  cv::resize(page, resized, size, 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  return resized;
}

InkMap ink_map_of(const cv::Mat& page, int long_side) {
  const cv::Mat small = with_long_side(page, long_side);
  const cv::Mat paper = without_strokes(averaged(small, {3, 3}), kWidestStroke);
  return {divided(paper - small, cv::max(paper, kDarkestPaper), 255), resizing(page.size(), small.size())};
}

cv::Mat band_pass(const cv::Mat& ink) {
  const cv::Mat1f levels(ink);
  return blurred(levels, kFineSigma) - blurred(levels, kCoarseSigma);
}

cv::Matx33d resizing(cv::Size from, cv::Size to) {
  const double x = static_cast<double>(to.width) / from.width, y = static_cast<double>(to.height) / from.height;
  return {x, 0, (x - 1) / 2, 0, y, (y - 1) / 2, 0, 0, 1};
}

}  // namespace inkmend
