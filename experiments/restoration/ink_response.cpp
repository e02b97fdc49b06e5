#include "experiments/restoration/ink_response.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace inkmend {
namespace {

// Narrow where there is little ink, since that is where marks can be told.
int bin_of(int amount) { return amount < 32 ? (amount + 1) / 3 : 11 + (amount - 32) * 21 / 224; }

}  // namespace

InkResponse::InkResponse(const cv::Mat& ink, const cv::Mat& scan, double blur) {
  constexpr int kLeastPixels = 50;
  cv::GaussianBlur(ink, blurred_, {}, blur);
  std::vector<std::array<int, 256>> counts(kBins);
  for (int y = 0; y < scan.rows; ++y) {
    const uint8_t *amounts = blurred_.ptr(y), *levels = scan.ptr(y);
    for (int x = y % 4; x < scan.cols; x += 4) ++counts[bin_of(amounts[x])][levels[x]];
  }
  for (int bin = 0; bin < kBins; ++bin) {
    std::array<int, 256> up_to{};
    std::partial_sum(counts[bin].begin(), counts[bin].end(), up_to.begin());
    if (up_to.back() < kLeastPixels) continue;  // its level stays black, which explains everything
    const auto quantile = [&](double share) {
      return static_cast<double>(std::lower_bound(up_to.begin(), up_to.end(), share * up_to.back()) - up_to.begin());
    };
    median_[bin] = quantile(0.5);
    deviation_[bin] = median_[bin] - quantile(0.16);
    for (int level = 0; level < 256; ++level) misfit_ += counts[bin][level] * std::abs(level - median_[bin]);
  }
}

InkResponse InkResponse::fit(const cv::Mat& ink, const cv::Mat& scan, double least_blur) {
  InkResponse best(ink, scan, least_blur);
  for (const double wider : {1.35, 1.8, 2.4, 3.2}) {
    InkResponse next(ink, scan, wider * least_blur);
    if (next.misfit_ >= best.misfit_) break;
    best = std::move(next);
  }
  return best;
}

cv::Mat InkResponse::level(double deviations, double least_margin) const {
  cv::Mat_<uint8_t> table(1, 256);
  for (int amount = 0; amount < 256; ++amount) {
    const int bin = bin_of(amount);
    table(amount) = cv::saturate_cast<uint8_t>(median_[bin] - std::max(least_margin, deviations * deviation_[bin]));
  }
  cv::Mat levels;
  cv::LUT(blurred_, table, levels);
  return levels;
}

double InkResponse::darkening(int amount) const { return median_[0] - median_[bin_of(amount)]; }

}  // namespace inkmend
