#include "experiments/restoration/ink_response.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace inkmend {
namespace {

constexpr int kAmounts = 25, kGrounds = 10;

// Both are narrow near white, since that is where marks can be told.
int bin_of_amount(int amount) { return amount < 32 ? (amount + 1) / 3 : 11 + (amount - 32) / 16; }
int bin_of_ground(int level) { return kAmounts * std::min(kGrounds - 1, (255 - level) / 12); }

template <class Function>
cv::Mat looked_up(const cv::Mat& image, const Function& function) {
  cv::Mat_<uint8_t> table(1, 256);
  for (int value = 0; value < 256; ++value) table(value) = cv::saturate_cast<uint8_t>(function(value));
  cv::Mat result;
  cv::LUT(image, table, result);
  return result;
}

}  // namespace

InkResponse::InkResponse(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double blur) {
  cv::GaussianBlur(ink, bins_, {}, blur);
  bins_ = looked_up(bins_, bin_of_amount) + looked_up(ground, bin_of_ground);
  refit(scan);
}

void InkResponse::refit(const cv::Mat& scan, const cv::Mat& marks) {
  constexpr int kLeastPixels = 20;
  std::vector<std::array<int, 256>> counts(kBins);
  for (int y = 0; y < scan.rows; ++y) {
    const uint8_t *bins = bins_.ptr(y), *levels = scan.ptr(y), *skipped = marks.empty() ? nullptr : marks.ptr(y);
    for (int x = y % 4; x < scan.cols; x += 4) counts[bins[x]][levels[x]] += skipped && skipped[x] != 0 ? 0 : 1;
  }
  int most_pixels = 0;
  misfit_ = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    std::array<int, 256> up_to{};
    std::partial_sum(counts[bin].begin(), counts[bin].end(), up_to.begin());
    if (up_to.back() < kLeastPixels) continue;  // its level stays black, which explains everything
    if (up_to.back() > most_pixels) {
      most_pixels = up_to.back();
      commonest_ground_ = bin / kAmounts * kAmounts;
    }
    const auto quantile = [&](double share) {
      return static_cast<double>(std::lower_bound(up_to.begin(), up_to.end(), share * up_to.back()) - up_to.begin());
    };
    median_[bin] = quantile(0.5);
    deviation_[bin] = median_[bin] - quantile(0.16);
    // With the marks gone, a long tail is speckle.
    if (!marks.empty()) deviation_[bin] = std::max(deviation_[bin], (median_[bin] - quantile(0.023)) / 2);
    for (int level = 0; level < 256; ++level) misfit_ += counts[bin][level] * std::abs(level - median_[bin]);
  }
}

InkResponse InkResponse::fit(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double least_blur) {
  InkResponse best(ink, ground, scan, least_blur);
  for (const double wider : {1.35, 1.8, 2.4, 3.2}) {
    InkResponse next(ink, ground, scan, wider * least_blur);
    if (next.misfit_ >= best.misfit_) break;
    best = std::move(next);
  }
  return best;
}

cv::Mat InkResponse::level(double deviations, double least_margin) const {
  return looked_up(bins_, [&](int bin) { return median_[bin] - std::max(least_margin, deviations * deviation_[bin]); });
}

double InkResponse::darkening(int amount) const {
  return median_[commonest_ground_] - median_[commonest_ground_ + bin_of_amount(amount)];
}

}  // namespace inkmend
