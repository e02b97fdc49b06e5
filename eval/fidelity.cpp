#include "eval/fidelity.h"

#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <vector>

#include "data/parallel.h"

namespace inkmend {
namespace {

constexpr int kWindow = 11, kReach = kWindow / 2;
constexpr double kC1 = 1e-4 * 255 * 255, kC2 = 9e-4 * 255 * 255;
constexpr int kTile = 128;  // positions a side; the rows in use then stay in the first two cache levels

using Taps = std::array<double, kWindow>;

Taps gaussian_taps() {
  Taps taps;
  for (int i = 0; i < kWindow; ++i) taps[i] = std::exp(-(i - kReach) * (i - kReach) / (2 * 1.5 * 1.5));
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) tap /= sum;
  return taps;
}

// out[i] = Σ taps[k] · in[k][i]
void weigh(const Taps& taps, const std::array<const double*, kWindow>& in, double* out, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    double sum = taps[kReach] * in[kReach][i];
#pragma GCC unroll 5
    for (int k = 0; k < kReach; ++k) sum += taps[k] * (in[k][i] + in[kWindow - 1 - k][i]);
    out[i] = sum;
  }
}

// The sum of SSIM over a tile's valid positions. Doubles, because E[x²] − E[x]² cancels on blank paper.
double ssim_sum(const cv::Mat& a, const cv::Mat& b) {
  static const Taps taps = gaussian_taps();
  const int channels = a.channels(), length = a.cols * channels, valid = length - 2 * kReach * channels;
  // Each of these rows holds four runs: a, b, a² + b² and a·b.
  std::vector<double> moments(size_t{4} * length), means(size_t{4} * valid);
  cv::Mat_<double> recent(kWindow, 4 * valid);  // the last rows, filtered along x
  std::array<const double*, kWindow> in{};
  double sum = 0;
  for (int y = 0; y < a.rows; ++y) {
    const uint8_t *a_row = a.ptr(y), *b_row = b.ptr(y);
    for (int i = 0; i < length; ++i) {
      const double p = a_row[i], q = b_row[i];
      moments[i] = p;
      moments[length + i] = q;
      moments[2 * length + i] = p * p + q * q;
      moments[3 * length + i] = p * q;
    }
    for (int run = 0; run < 4; ++run) {
      for (int k = 0; k < kWindow; ++k) in[k] = &moments[run * length + k * channels];
      weigh(taps, in, &recent(y % kWindow, run * valid), valid);
    }
    if (y < kWindow - 1) continue;

    for (int k = 0; k < kWindow; ++k) in[k] = recent[(y + 1 + k) % kWindow];
    weigh(taps, in, means.data(), 4 * valid);
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < valid; ++i) {
      const double product = means[i] * means[valid + i];
      const double squares = means[i] * means[i] + means[valid + i] * means[valid + i];
      const double variances = means[2 * valid + i] - squares, covariance = means[3 * valid + i] - product;
      sum += (2 * product + kC1) * (2 * covariance + kC2) / ((squares + kC1) * (variances + kC2));
    }
  }
  return sum;
}

}  // namespace

std::optional<double> psnr(const cv::Mat& restored, const cv::Mat& clean, const cv::Mat& region) {
  const double squared_error = cv::norm(restored, clean, cv::NORM_L2SQR, region);
  if (squared_error == 0) return std::nullopt;
  const double pixels = region.empty() ? static_cast<double>(clean.total()) : cv::countNonZero(region);
  return 10 * std::log10(255.0 * 255 * pixels * clean.channels() / squared_error);
}

std::optional<double> ssim(const cv::Mat& restored, const cv::Mat& clean) {
  const int rows = clean.rows - 2 * kReach, cols = clean.cols - 2 * kReach;
  if (rows < 1 || cols < 1) return std::nullopt;
  std::vector<double> band_sums((rows + kTile - 1) / kTile);
  for_each_in_parallel(static_cast<int>(band_sums.size()), [&](int band) {
    for (int x = 0; x < cols; x += kTile) {
      const cv::Rect tile =
          cv::Rect(x, band * kTile, kTile + 2 * kReach, kTile + 2 * kReach) & cv::Rect({}, clean.size());
      band_sums[band] += ssim_sum(restored(tile), clean(tile));
    }
  });
  return std::accumulate(band_sums.begin(), band_sums.end(), 0.0) / rows / cols / clean.channels();
}

}  // namespace inkmend
