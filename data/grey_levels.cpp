#include "data/grey_levels.h"

namespace inkmend {

int quantile_of(const cv::Mat& pixels, double share, const cv::Mat& mask) {
  cv::Mat1f counts;
  cv::calcHist(std::vector{pixels}, {0}, mask, counts, {256}, {0, 256});
  double left = share * cv::sum(counts)[0];
  int level = 0;
  while (level < 255 && (left -= counts(level)) > 0) ++level;
  return level;
}

cv::Mat blurred(const cv::Mat& pixels, double deviation) {
  cv::Mat result;
  cv::GaussianBlur(pixels, result, {}, deviation);
  return result;
}

cv::Mat averaged(const cv::Mat& pixels, cv::Size window) {
  cv::Mat result;
  cv::blur(pixels, result, window);
  return result;
}

cv::Mat morphed(const cv::Mat& pixels, cv::MorphTypes operation, cv::Size window) {
  cv::Mat result;
  cv::morphologyEx(pixels, result, operation, cv::Mat::ones(window, CV_8U));
  return result;
}

cv::Mat divided(const cv::Mat& part, const cv::Mat& whole, double scale) {
  cv::Mat result;
  cv::divide(part, whole, result, scale);
  return result;
}

cv::Size square_of(double reach) {
  const int side = 2 * std::max(1, cvRound(reach)) + 1;
  return {side, side};
}

cv::Mat grown(const cv::Mat& pixels, double reach) { return morphed(pixels, cv::MORPH_DILATE, square_of(reach)); }
cv::Mat shrunk(const cv::Mat& pixels, double reach) { return morphed(pixels, cv::MORPH_ERODE, square_of(reach)); }

cv::Mat without_strokes(const cv::Mat& page, double widest) { return shrunk(grown(page, widest / 2), widest / 2); }

}  // namespace inkmend
