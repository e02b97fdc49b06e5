#include "experiments/restoration/ink_response.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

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

cv::Mat bins_of(const cv::Mat& amounts, const cv::Mat& ground, double gain = 1) {
  return looked_up(amounts, [&](int amount) { return bin_of_amount(std::min(255, cvRound(gain * amount))); }) +
         looked_up(ground, bin_of_ground);
}

}  // namespace

InkResponse::InkResponse(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double blur)
    : blur_(blur), bins_(bins_of(blurred(ink, blur), ground)) {
  refit(scan);
}

void InkResponse::follow_focus(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double scale) {
  // Marks miss by more than the most, whatever the blur, and so have no say.
  constexpr int kCell = 26, kWindow = 3, kMostMiss = 40;
  constexpr double kClearlyBetter = 0.85;
  const int cell = std::min({cvCeil(kCell * scale), scan.cols, scan.rows});
  const cv::Size cells(scan.cols / cell, scan.rows / cell);
  const auto misfit_of = [&](const cv::Mat& bins) {
    cv::Mat miss;
    cv::absdiff(looked_up(bins, [&](int bin) { return median_[bin]; }), scan, miss);
    cv::Mat(cv::min(miss, kMostMiss)).convertTo(miss, CV_32F);
    cv::resize(miss(cv::Rect({}, cells * cell)), miss, cells, 0, 0, cv::INTER_AREA);
    return averaged(miss, {kWindow, kWindow});
  };
  cv::Mat least = kClearlyBetter * misfit_of(bins_);
  for (const double wider : {1.4, 2.0, 2.8}) {
    const cv::Mat amounts = blurred(ink, wider * blur_);
    for (const double gain : {1.0, 1.3}) {
      const cv::Mat bins = bins_of(amounts, ground, gain), misfit = misfit_of(bins);
      cv::Mat better;
      cv::resize(misfit < least, better, scan.size(), 0, 0, cv::INTER_NEAREST);
      bins.copyTo(bins_, better);
      least = cv::min(least, misfit);
    }
  }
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

InkResponse InkResponse::fit(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double scale) {
  InkResponse best(ink, ground, scan, scale);
  for (const double wider : {1.35, 1.8, 2.4, 3.2}) {
    InkResponse next(ink, ground, scan, wider * scale);
    if (next.misfit_ >= best.misfit_) break;
    best = std::move(next);
  }
  best.follow_focus(ink, ground, scan, scale);
  best.refit(scan);
  return best;
}

cv::Mat InkResponse::level(double deviations, double least_margin) const {
  return looked_up(bins_, [&](int bin) { return median_[bin] - std::max(least_margin, deviations * deviation_[bin]); });
}

double InkResponse::darkening(int amount) const {
  return median_[commonest_ground_] - median_[commonest_ground_ + bin_of_amount(amount)];
}

}  // namespace inkmend
