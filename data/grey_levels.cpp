#include "data/grey_levels.h"

#include <opencv2/imgproc.hpp>

namespace inkmend {
namespace {

cv::Mat morphed(const cv::Mat& pixels, cv::MorphTypes operation, double reach) {
  const int side = 2 * std::max(1, cvRound(reach)) + 1;
  cv::Mat result;
  cv::morphologyEx(pixels, result, operation, cv::Mat::ones(side, side, CV_8U));
  return result;
}

}  // namespace

int quantile_of(const cv::Mat& pixels, double share, const cv::Mat& mask) {
  cv::Mat1f counts;
  cv::calcHist(std::vector{pixels}, {0}, mask, counts, {256}, {0, 256});
  double left = share * cv::sum(counts)[0];
  int level = 0;
  while (level < 255 && (left -= counts(level)) > 0) ++level;
  return level;
}

cv::Mat grown(const cv::Mat& pixels, double reach) { return morphed(pixels, cv::MORPH_DILATE, reach); }
cv::Mat shrunk(const cv::Mat& pixels, double reach) { return morphed(pixels, cv::MORPH_ERODE, reach); }

}  // namespace inkmend
