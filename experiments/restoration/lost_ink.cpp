#include "experiments/restoration/lost_ink.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/alignment/ink_map.h"
#include "experiments/restoration/ink_response.h"

namespace inkmend {
namespace {

constexpr double kReferenceDpi = 200;  // of the lengths and areas below

cv::Mat grown(const cv::Mat& image, double reach) {
  const int side = 2 * std::max(1, cvRound(reach)) + 1;
  cv::Mat result;
  cv::dilate(image, result, cv::Mat::ones(side, side, CV_8U));
  return result;
}

cv::Mat denoised(const cv::Mat& scan, double scale) {
  constexpr int kMuchNoise = 8;
  const bool is_noisy = quantile_of(scan, 0.9) - quantile_of(scan, 0.6) > kMuchNoise;
  cv::Mat smooth;
  cv::GaussianBlur(scan, smooth, {}, (is_noisy ? 1.2 : 0.7) * scale);
  return smooth;
}

// The connected parts of `likely` that hold at least `least_area` pixels of `sure`.
cv::Mat parts_holding(const cv::Mat& likely, const cv::Mat& sure, double least_area) {
  cv::Mat_<int> labels;
  std::vector<int> areas(cv::connectedComponents(likely, labels));
  std::vector<cv::Point> points;
  cv::findNonZero(likely, points);
  for (const cv::Point& point : points) areas[labels(point)] += sure.at<uint8_t>(point) != 0 ? 1 : 0;
  cv::Mat_<uint8_t> parts(likely.size(), 0);
  for (const cv::Point& point : points) parts(point) = areas[labels(point)] >= least_area ? 255 : 0;
  return parts;
}

// Where the scan is darker than the restored ink explains.
cv::Mat unexplained(const cv::Mat& scan, const cv::Mat& ink, const InkResponse& response, double scale) {
  const cv::Mat sure = scan < response.level(5.5, 22), likely = scan < response.level(2.5, 9);
  // Print that is merely bolder or a pixel off starts no mark, but a mark may run into it.
  const cv::Mat apart = likely & ~grown(ink > 80, scale);
  return likely & grown(parts_holding(apart, sure, 6 * scale * scale), 3 * scale);
}

// Draws each stroke to about half of its height, which undoes the blur, and as dark as it was beside the print.
cv::Mat draw(const cv::Mat& restored, const cv::Mat& where, const cv::Mat& excess, double black, double scale) {
  constexpr double kEdgeFrom = 0.25, kEdgeTo = 0.55, kDarkest = 0.9;
  const cv::Mat peak = grown(excess, 2 * scale);
  std::vector<cv::Point> points;
  cv::findNonZero(where, points);
  cv::Mat_<uint8_t> page = restored.clone();
  for (const cv::Point& point : points) {
    const double height = peak.at<uint8_t>(point), share = excess.at<uint8_t>(point) / height;
    const double cover = std::clamp((share - kEdgeFrom) / (kEdgeTo - kEdgeFrom), 0.0, 1.0);
    page(point) = cv::saturate_cast<uint8_t>(page(point) * (1 - cover * std::min(kDarkest, height / black)));
  }
  return page;
}

}  // namespace

cv::Mat with_lost_ink(const cv::Mat& restored, const Flattened& flattened, double dpi) {
  constexpr int kThinPrint = 64;
  const double scale = dpi / kReferenceDpi;
  const cv::Mat scan = denoised(flattened.scan, scale);
  cv::Mat ink;
  cv::divide(flattened.tint - restored, flattened.tint, ink, 255);
  const InkResponse response = InkResponse::fit(ink, scan, scale);
  const double black = std::clamp(response.darkening(kThinPrint), 20.0, 60.0);
  return draw(restored, unexplained(scan, ink, response, scale), response.level() - scan, black, scale);
}

}  // namespace inkmend
