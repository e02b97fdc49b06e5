#include "experiments/restoration/page_filter.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"
#include "experiments/restoration/flattening.h"

namespace inkmend {
namespace {

cv::Mat denoised(const cv::Mat& page, double levels) {
  if (levels == 0) return page;
  cv::Mat smooth;
  cv::bilateralFilter(page, smooth, 5, levels, 1.5);
  return smooth;
}

cv::Mat flattened(const cv::Mat& page, double widest_stroke) {
  const cv::Mat paper = averaged(without_strokes(page, widest_stroke), square_of(widest_stroke / 2));
  return divided(page, cv::max(paper, 1), kFlatPaper);
}

cv::Mat stretched(const cv::Mat& page, double white_share) {
  constexpr double kDarkest = 0.005;
  const double paper = std::max(1, quantile_of(page, 0.5)), white = white_share * paper;
  // On a nearly empty page the darkest pixels are noise, which must not become ink.
  const double black = std::min<double>(quantile_of(page, kDarkest), paper / 2), gain = 255 / (white - black);
  cv::Mat result;
  page.convertTo(result, CV_8U, gain, -gain * black);
  return result;
}

cv::Mat sharpened(const cv::Mat& page, double amount) {
  cv::Mat sharp;
  cv::addWeighted(page, 1 + amount, blurred(page, 1.5), -amount, 0, sharp);
  return sharp;
}

}  // namespace

cv::Mat filter_page(const ModelSpec& spec, const cv::Mat& page) {
  if (spec.name == "noisy") return page.clone();
  const auto whole = [&](const char* key) { return static_cast<double>(std::get<int64_t>(spec.settings.at(key))); };
  const cv::Mat flat = flattened(denoised(page, whole("denoise")), whole("widest_stroke"));
  return sharpened(stretched(flat, whole("white") / 100), std::get<double>(spec.settings.at("sharpen")));
}

}  // namespace inkmend
