#include "eval/ink.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"
#include "data/pages/page_reader.h"

namespace inkmend {
namespace {

using Weights = cv::Matx<double, 5, 5>;

double midpoint_of_otsu_means(const cv::Mat& grey) {
  cv::Mat light;
  cv::threshold(grey, light, 0, 255, cv::THRESH_OTSU);
  const double light_count = cv::countNonZero(light), dark_count = static_cast<double>(grey.total()) - light_count;
  if (light_count == 0 || dark_count == 0) return 127.5;  // a page of one level has no classes
  const double light_sum = cv::norm(grey, cv::NORM_L1, light), dark_sum = cv::sum(grey)[0] - light_sum;
  return (light_sum / light_count + dark_sum / dark_count) / 2;
}

cv::Mat darker_than_surroundings(const cv::Mat& grey) {
  constexpr int kSide = 31, kLevelsBelowMean = 10;
  cv::Mat ink;
  cv::adaptiveThreshold(grey, ink, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY_INV, kSide, kLevelsBelowMean);
  return ink;
}

cv::Mat inside(const InkMasks& ink, const cv::Mat& mask) { return ink.region.empty() ? mask : mask & ink.region; }

// Whole blocks only, as in DIBCO's tool.
int count_mixed_blocks(const cv::Mat& truth) {
  constexpr int kSide = 8;
  int mixed = 0;
  for (int top = 0; top + kSide <= truth.rows; top += kSide) {
    for (int left = 0; left + kSide <= truth.cols; left += kSide) {
      int sum = 0;
      for (int y = top; y < top + kSide; ++y) {
        for (int x = left; x < left + kSide; ++x) sum += truth.ptr(y)[x];
      }
      mixed += sum != 0 && sum != 255 * kSide * kSide;
    }
  }
  return mixed;
}

// Neighbours outside the image add nothing.
double distortion_at(const cv::Mat& truth, int y, int x, const Weights& weights) {
  const uint8_t right_value = truth.ptr(y)[x];
  double sum = 0;
  for (int row = std::max(0, y - 2); row <= std::min(truth.rows - 1, y + 2); ++row) {
    for (int col = std::max(0, x - 2); col <= std::min(truth.cols - 1, x + 2); ++col) {
      if (truth.ptr(row)[col] == right_value) sum += weights(row - y + 2, col - x + 2);
    }
  }
  return sum;
}

std::optional<double> distortion_per_block(const InkMasks& ink, const Weights& weights) {
  const int blocks = count_mixed_blocks(inside(ink, ink.truth));
  if (blocks == 0) return std::nullopt;
  std::vector<cv::Point> errors;
  cv::findNonZero(inside(ink, ink.found != ink.truth), errors);
  double sum = 0;
  for (const cv::Point& error : errors) sum += distortion_at(ink.truth, error.y, error.x, weights);
  return sum / cv::sum(weights)[0] / blocks;
}

}  // namespace

InkMasks find_ink(const cv::Mat& restored, const cv::Mat& clean, InkRule rule) {
  const cv::Mat restored_grey = convert_colour(restored, Colour::kGrey);
  const cv::Mat clean_grey = convert_colour(clean, Colour::kGrey);
  if (rule == InkRule::kAdaptive)
    return {darker_than_surroundings(restored_grey), darker_than_surroundings(clean_grey)};
  const double threshold = midpoint_of_otsu_means(clean_grey);
  return {restored_grey < threshold, clean_grey < threshold};
}

cv::Mat binarise_by_otsu(const cv::Mat& page) {
  cv::Mat binary;
  cv::threshold(convert_colour(page, Colour::kGrey), binary, 0, 255, cv::THRESH_OTSU);
  return convert_colour(binary, colour_for_channels(page.channels()));
}

std::optional<double> f_measure(const InkMasks& ink) {
  const cv::Mat found = inside(ink, ink.found), truth = inside(ink, ink.truth);
  const double true_ink = cv::countNonZero(truth);
  if (true_ink == 0) return std::nullopt;
  return 2.0 * cv::countNonZero(found & truth) / (true_ink + cv::countNonZero(found));
}

std::optional<double> share_within(const cv::Mat& part, const cv::Mat& region) {
  const double count = cv::countNonZero(part);
  if (count == 0) return std::nullopt;
  return cv::countNonZero(part & region) / count;
}

std::optional<double> false_ink(const InkMasks& ink) { return share_within(~grown(ink.truth, 2), ink.found); }

std::optional<double> drd(const InkMasks& ink) {
  Weights weights;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) weights(y + 2, x + 2) = y == 0 && x == 0 ? 0 : 1 / std::hypot(y, x);
  }
  return distortion_per_block(ink, weights);
}

std::optional<double> drd_paper(const InkMasks& ink) {
  return distortion_per_block(ink, {0, 0, 1, 0, 0,  //
                                    0, 1, 2, 1, 0,  //
                                    1, 2, 0, 2, 1,  //
                                    0, 1, 2, 1, 0,  //
                                    0, 0, 1, 0, 0});
}

}  // namespace inkmend
