#include "data/drawing/texture.h"

#include <opencv2/imgproc.hpp>

namespace inkmend {

cv::Mat white_noise(cv::Size size, double deviation, cv::RNG& random) {
  cv::Mat noise(size, CV_32F);
  random.fill(noise, cv::RNG::NORMAL, 0, deviation);
  return noise;
}

cv::Mat smooth_noise(cv::Size size, cv::Size2d feature, cv::RNG& random) {
  const cv::Size knots(2 + cvRound(size.width / feature.width), 2 + cvRound(size.height / feature.height));
  constexpr double kLossToInterpolation = 0.87;
  cv::Mat noise;
  cv::resize(white_noise(knots, 1 / kLossToInterpolation, random), noise, size, 0, 0, cv::INTER_CUBIC);
  return noise;
}

cv::Mat ramp(const cv::Mat& field, double from, double to) {
  cv::Mat share = (field - from) / (to - from);
  cv::max(share, 0, share);
  cv::min(share, 1, share);
  return share;
}

cv::Mat to_pixels(const cv::Mat& image, int channels, const cv::Vec3f& tint) {
  std::vector<cv::Mat> planes(channels);
  for (int c = 0; c < channels; ++c) image.convertTo(planes[c], CV_8U, 255 * (channels == 1 ? 1 : tint[c]));
  cv::Mat pixels;
  cv::merge(planes, pixels);
  return pixels;
}

}  // namespace inkmend
