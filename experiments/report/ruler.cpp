#include "experiments/report/ruler.h"

#include <fmt/core.h>

#include <algorithm>

namespace inkmend {
namespace {

// Multiples of 1, 2 or 5 times a power of ten.
std::vector<double> linear_ticks(double low, double high, double least_step) {
  const double rough = std::max((high - low) / 8, least_step), power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  std::vector<double> ticks;
  for (int64_t i = std::llround(std::ceil(low / step - 1e-9)); static_cast<double>(i) <= high / step + 1e-9; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

std::vector<double> log_ticks(double low_exponent, double high_exponent) {
  const double decades = high_exponent - low_exponent, low = std::pow(10, low_exponent);
  const double high = std::pow(10, high_exponent);
  if (decades < 0.9) return linear_ticks(low, high, 0);
  std::vector<double> ticks;
  for (const double exponent : linear_ticks(std::floor(low_exponent), high_exponent, 1)) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, exponent);
      if (tick >= low && tick <= high && (digit == 1 || decades < 3.5)) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string tick_label(double value, double largest) {
  if (value < 1000 || largest < 1e5 || largest >= 1e15) return fmt::format("{:.8g}", value);
  const int thousands = static_cast<int>(std::log10(value) / 3 + 1e-9);

  return fmt::format("{:.8g}{}", value / std::pow(1000, thousands), " kMGTP"[thousands]);
}

}  // namespace

Ruler::Ruler(const PlotAxis& axis, std::span<const double> values) : axis_(axis) {
  if (axis.scale == Scale::kCategories) {
    low_ = -0.5;
    high_ = static_cast<double>(std::max<size_t>(1, axis.categories.size())) - 0.5;
    return;
  }
  for (const double value : values) {
    if (!can_show(value)) continue;
    low_ = std::min(low_, stretched(value));
    high_ = std::max(high_, stretched(value));
  }
  if (low_ > high_) low_ = high_ = 0;
  const bool is_flat = high_ - low_ <= 1e-7 * std::abs(high_);
  const double margin = !is_flat ? (high_ - low_) * 0.04 : high_ == 0 ? 0.5 : std::abs(high_) * 0.05;
  low_ = axis.low ? stretched(*axis.low) : axis.scale == Scale::kCount ? 0 : low_ - margin;
  high_ = axis.high ? stretched(*axis.high) : std::max(high_ + margin, axis.scale == Scale::kCount ? 1 : -HUGE_VAL);
  if (high_ <= low_) high_ = low_ + std::max(1.0, std::abs(low_));
}

double Ruler::stretched(double value) const {
  return axis_.scale == Scale::kLog ? std::log10(std::max(value, 1e-300)) : value;
}

std::vector<Tick> Ruler::ticks() const {
  std::vector<Tick> ticks;
  if (axis_.scale == Scale::kCategories) {
    for (const std::string& name : axis_.categories) ticks.push_back({static_cast<double>(ticks.size()), name});
    return ticks;
  }
  const bool is_log = axis_.scale == Scale::kLog;
  const std::vector<double> values =
      is_log ? log_ticks(low_, high_) : linear_ticks(low_, high_, axis_.scale == Scale::kCount ? 1 : 0);
  for (const double value : values) ticks.push_back({value, tick_label(value, values.back())});
  return ticks;
}

}  // namespace inkmend
