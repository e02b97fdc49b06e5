#include "experiments/restoration/flattening.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

constexpr double kWidestMark = 400, kWidestStroke = 30, kWidestPrint = 10, kBlur = 2;
// What is broad and darker than this share of the page's paper is a blot or a bar, not a shadow.
constexpr double kDeepestShadow = 0.28;
constexpr double kDimmestLevel = 200;

cv::Mat paper_of(const cv::Mat& scan, double scale) {
  const cv::Mat smooth = blurred(scan, 1.5 * scale);
  // Continued beyond the border, or light that falls off towards it would pass for a stroke there.
  const int rim = cvCeil(kWidestStroke * scale / 2);
  cv::Mat continued;
  cv::copyMakeBorder(smooth, continued, rim, rim, rim, rim, cv::BORDER_REPLICATE);
  const cv::Mat peaks = without_strokes(continued, kWidestStroke * scale)(cv::Rect({rim, rim}, scan.size()));
  // That rides on the peaks of the noise. Most of a page is paper, so the usual gap is how high.
  const cv::Mat paper = peaks - quantile_of(peaks - smooth, 0.4);
  return cv::max(paper, std::max(1.0, kDeepestShadow * quantile_of(paper, 0.5)));
}

// White paper gets the level that it has on the scan, lifted if that is dim.
cv::Mat relit(const cv::Mat& flat, const cv::Mat& paper, const cv::Mat& tint) {
  return flat.mul(tint, std::max<double>(kDimmestLevel, quantile_of(paper, 0.75)) / 255 / kFlatPaper);
}

}  // namespace

Flattened::Flattened(const cv::Mat& aligned, const cv::Mat& blank, double dpi)
    : scale(dpi / 200),
      tint(without_strokes(blank, kWidestStroke * scale)),
      around(without_strokes(tint, kWidestMark * scale)),
      ground(shrunk(without_strokes(blank, kWidestPrint * scale), kBlur * scale)),
      paper(paper_of(aligned, scale)),
      scan(divided(aligned, paper, kFlatPaper)) {
  // How untinted paper would look at each place.
  const cv::Mat white = divided(without_strokes(paper, kWidestMark * scale), cv::max(around, 1), 255);
  plain = divided(aligned, white, 255);
  shade = divided(divided(paper, white, 255), cv::max(ground, 1), 255);
}

cv::Mat Flattened::evenly_lit() const { return relit(scan, paper, tint); }

cv::Mat evenly_lit(const cv::Mat& aligned, const cv::Mat& blank, double dpi) {
  const double scale = dpi / 200;
  const cv::Mat paper = paper_of(aligned, scale);
  return relit(divided(aligned, paper, kFlatPaper), paper, without_strokes(blank, kWidestStroke * scale));
}

}  // namespace inkmend
