#include "experiments/checks/page_statistics.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

double share_of(const cv::Mat& chosen, const cv::Mat& mask) { return cv::mean(chosen, mask)[0] / 255; }

// Darker than the paper around it, so that a shadow is no ink.
double ink_share(const cv::Mat& smooth, const cv::Mat& mask) {
  return share_of(smooth < 0.8 * averaged(smooth, {51, 51}), mask);
}

double steepest_edges(const cv::Mat& page, const cv::Mat& mask) {
  return std::max(1, quantile_of(morphed(page, cv::MORPH_GRADIENT, {3, 3}), 0.99, mask));
}

// How much further blur flattens the steepest edges, which depends neither on their contrast nor much on noise.
double sharpness(const cv::Mat& smooth, const cv::Mat& mask) {
  return steepest_edges(smooth, mask) / steepest_edges(blurred(smooth, 2), mask);
}

// The deviation of white noise, from the median response to Immerkær's kernel, in which print is a minority.
double noise(const cv::Mat& page, const cv::Mat& mask) {
  constexpr double kKernelNorm = 6, kMedianOfHalfNormal = 0.6745;
  const cv::Matx31f curvature(1, -2, 1);
  cv::Mat response, size;
  cv::sepFilter2D(page, response, CV_16S, curvature, curvature);
  cv::convertScaleAbs(response, size);
  return quantile_of(size, 0.5, mask) / kKernelNorm / kMedianOfHalfNormal;
}

double entropy(const cv::Mat& page, const cv::Mat& mask) {
  cv::Mat1f counts;
  cv::calcHist(std::vector{page}, {0}, mask, counts, {256}, {0, 256});
  const double total = cv::sum(counts)[0];
  double bits = 0;
  for (const float count : counts) bits -= count > 0 ? count / total * std::log2(count / total) : 0;
  return bits;
}

// The thresholds follow the light, so that a dim page is put down to its mean.
double edge_density(const cv::Mat& smooth, double mean, const cv::Mat& mask) {
  cv::Mat edges;
  cv::Canny(smooth, edges, 0.25 * mean, 0.75 * mean);
  return share_of(edges, mask);
}

}  // namespace

PageStatistics page_statistics(const cv::Mat& page, const cv::Mat& covered) {
  const cv::Point margin(page.cols / 50, page.rows / 50);
  const cv::Rect inner(margin, cv::Point(page.size()) - margin);
  const cv::Mat pixels = page(inner).clone(), smooth = blurred(pixels, 1);
  const cv::Mat mask = covered.empty() ? cv::Mat(inner.size(), CV_8U, 255) : covered(inner);
  cv::Scalar mean, deviation;
  cv::meanStdDev(pixels, mean, deviation, mask);
  return {mean[0],
          deviation[0],
          ink_share(smooth, mask),
          sharpness(smooth, mask),
          noise(pixels, mask),
          entropy(pixels, mask),
          edge_density(smooth, mean[0], mask)};
}

}  // namespace inkmend
