// The degradation chain of forms, step by step.
#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/chain.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

constexpr double kTenPixelsAMillimetre = 254;

cv::Mat degraded(const cv::Mat& page, std::map<std::string, double> steps, uint32_t seed = 1) {
  return degrade(page, kTenPixelsAMillimetre, {std::move(steps), seed});
}

cv::Mat page_with(const cv::Rect& ink) {
  cv::Mat page(101, 201, CV_8U, 255);
  page(ink) = 0;
  return page;
}

double deviation_of(const cv::Mat& pixels) {
  cv::Scalar mean, deviation;
  cv::meanStdDev(pixels, mean, deviation);
  return deviation[0];
}

TEST_CASE("chain: no step leaves the page as it is") {
  const cv::Mat page = random_pixels({37, 23}, CV_8U, 1);
  CHECK(same_pixels(degraded(page, {}), page));
  CHECK(same_pixels(degraded(page, {{"resampling", 300}, {"blur", 0}, {"noise", 0}}), page));
}

TEST_CASE("chain: the page moves as stated, and nothing leaves the scan") {
  const cv::Mat corner = page_with({198, 98, 3, 3});
  const cv::Mat shifted = degraded(corner, {{"translation_x", 2}, {"translation_y", -1}});
  CHECK(shifted.size() == cv::Size(221, 111));
  CHECK(cv::boundingRect(shifted < 128) == cv::Rect(218, 98, 3, 3));
  // 40 px right of the middle comes to lie 40 px below it.
  CHECK(cv::boundingRect(degraded(page_with({139, 49, 3, 3}), {{"rotation", 90}}) < 128) == cv::Rect(99, 139, 3, 3));
  CHECK(cv::boundingRect(degraded(page_with({80, 40, 41, 21}), {{"scale", 0.5}}) < 128) == cv::Rect(90, 45, 21, 11));
}

TEST_CASE("chain: resampling and blur spread a line, and keep its ink") {
  const cv::Mat line = page_with({100, 0, 1, 101});
  const cv::Mat blurred = degraded(line, {{"blur", 0.2}}), resampled = degraded(line, {{"resampling", 63}});
  // OpenCV rounds the weights for 8-bit images to 1/256, and then the result.
  CHECK(std::abs(255 - blurred.at<uint8_t>(50, 100) - 255 / (2 * std::sqrt(2 * CV_PI))) <= 1.5);
  CHECK(resampled.at<uint8_t>(50, 100) > 185);
  for (const cv::Mat& page : {blurred, resampled}) CHECK(std::abs(cv::sum(255 - page.row(50))[0] - 255) < 8);
}

TEST_CASE("chain: noise has its deviation, is white, and comes before contrast and blur") {
  const cv::Mat grey(300, 300, CV_8U, 128), noisy = degraded(grey, {{"noise", 20}});
  CHECK(std::abs(cv::mean(noisy)[0] - 128) < 0.3);
  CHECK(std::abs(deviation_of(noisy) - 20) < 0.7);
  CHECK(std::abs(deviation_of(degraded(grey, {{"noise", 20}, {"contrast", 0.5}})) - 10) < 0.4);
  // A Gaussian of 1 px divides white noise by 2√π.
  CHECK(std::abs(deviation_of(degraded(grey, {{"noise", 20}, {"blur", 0.1}})) - 5.64) < 0.3);
  CHECK(same_pixels(degraded(grey, {{"noise", 20}}), noisy));
  CHECK(cv::PSNR(degraded(grey, {{"noise", 20}}, 2), noisy) < 20);
}

TEST_CASE("chain: levels by hand, and a threshold that follows dim paper") {
  const cv::Mat levels = (cv::Mat_<uint8_t>(1, 4) << 0, 160, 210, 255);
  std::map<std::string, double> steps{{"contrast", 0.6}, {"brightness", -40}};
  CHECK(same_pixels(degraded(levels, steps), (cv::Mat_<uint8_t>(1, 4) << 11, 107, 137, 164)));
  steps["threshold"] = 0.75;
  CHECK(same_pixels(degraded(levels, steps), (cv::Mat_<uint8_t>(1, 4) << 0, 0, 255, 255)));
}

TEST_CASE("chain: each step is drawn with its probability, from its range, whatever the others do") {
  ChainConfig config;
  config.blur = {0.3, 0.1, 0.2};
  ChainConfig quiet = config;
  quiet.noise.probability = 0;
  int blurred = 0;
  for (uint64_t i = 1; i <= 1000; ++i) {
    Degradation drawn = draw_degradation(config, i * 0x9E3779B97F4A7C15);
    CHECK_NOTHROW(require_valid(drawn));
    drawn.steps.erase("noise");
    CHECK(drawn.steps == draw_degradation(quiet, i * 0x9E3779B97F4A7C15).steps);
    if (!drawn.steps.contains("blur")) continue;
    ++blurred;
    CHECK(std::abs(drawn.steps["blur"] - 0.15) <= 0.0501);
  }
  CHECK(std::abs(blurred - 300) < 50);
  check_refused([] { require_valid({{{"scale", 50}}}); }, {"scale is 50", "0.25 to 2"});
}

}  // namespace
}  // namespace inkmend
