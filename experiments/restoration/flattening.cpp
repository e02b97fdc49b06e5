#include "experiments/restoration/flattening.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/alignment/ink_map.h"

namespace inkmend {
namespace {

constexpr double kWidestStrokeInches = 0.15;
// What is broad and darker than this share of the page's paper is a blot or a bar, not a shadow.
constexpr double kDeepestShadow = 0.28;
constexpr double kDimmestLevel = 200;

// A closing removes strokes but, unlike a blur, follows the edge of a shadow or of a tinted cell.
cv::Mat without_strokes(const cv::Mat& page, double dpi) {
  const int side = 2 * cvRound(kWidestStrokeInches * dpi / 2) + 1;
  cv::Mat paper;
  cv::morphologyEx(page, paper, cv::MORPH_CLOSE, cv::Mat::ones(side, side, CV_8U));
  return paper;
}

cv::Mat paper_of_scan(const cv::Mat& scan, double dpi) {
  cv::Mat smooth;
  cv::GaussianBlur(scan, smooth, {}, dpi / 130);
  const cv::Mat peaks = without_strokes(smooth, dpi);
  // The closing rides on the peaks of the noise. Most of a page is paper, so the median gap is how high.
  const cv::Mat paper = peaks - quantile_of(peaks - smooth, 0.4);
  return cv::max(paper, std::max(1.0, kDeepestShadow * quantile_of(paper, 0.5)));
}

}  // namespace

cv::Mat Flattened::evenly_lit() const {
  cv::Mat lit;
  cv::multiply(scan, tint, lit, level / 255 / kFlatPaper);
  return lit;
}

Flattened flatten(const cv::Mat& scan, const cv::Mat& blank, double dpi) {
  const cv::Mat paper = paper_of_scan(scan, dpi);
  Flattened flattened{{}, without_strokes(blank, dpi), std::max<double>(kDimmestLevel, quantile_of(paper, 0.75))};
  cv::divide(scan, paper, flattened.scan, kFlatPaper);
  return flattened;
}

}  // namespace inkmend
