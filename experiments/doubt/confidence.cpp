#include "experiments/doubt/confidence.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace inkmend {
namespace {

double logistic(double odds) { return 1 / (1 + std::exp(-odds)); }

double rounded(double number, double steps) { return std::round(number * steps) / steps; }

// Newton's method. The prior of each weight is normal about the usual one, with half its size as the deviation.
cv::Mat1d regress(const cv::Mat1d& signals, const cv::Mat1d& right, const cv::Mat1d& usual) {
  const cv::Mat prior = cv::Mat::diag(4 / usual.mul(usual));
  constexpr int kSteps = 30;
  cv::Mat1d weights(signals.cols, 1, 0.0);
  for (int step = 0; step < kSteps; ++step) {
    cv::Mat1d chances(signals * weights);
    for (double& chance : chances) chance = logistic(chance);
    const cv::Mat spread = signals.mul(cv::repeat(chances.mul(1 - chances), 1, signals.cols));
    const cv::Mat curvature = signals.t() * spread + prior;
    weights += curvature.inv(cv::DECOMP_CHOLESKY) * (signals.t() * (right - chances) - prior * (weights - usual));
  }
  return weights;
}

}  // namespace

Signals usual_weights() {
  return {{"written", -2.43}, {"sureness", 0.91}, {"support", 1.5},  {"misfit", -6.09},
          {"ragged", -2.99},  {"dots", -1.58},    {"digits", -0.37}, {"empty", 6.97},
          {"traces", -1},     {"ticked", 6.14},   {"around", -8.0}};
}

double confidence_of(const Signals& signals, const Signals& weights) {
  if (signals.empty()) return 0;
  double odds = 0;
  for (const auto& [name, signal] : signals) odds += weights.at(name) * signal;
  return rounded(logistic(odds), 10'000);
}

Signals fit_weights(std::span<const JudgedValue> values) {
  Signals weights = usual_weights();
  cv::Mat1d signals(static_cast<int>(values.size()), static_cast<int>(weights.size()), 0.0), right(signals.rows, 1);
  for (int row = 0; row < signals.rows; ++row) {
    const Signals& own = values[row].value.signals;
    int column = 0;
    for (const auto& [name, weight] : weights) signals(row, column++) = own.contains(name) ? own.at(name) : 0;
    right(row) = values[row].is_right() ? 1 : 0;
  }
  cv::Mat1d usual;
  for (const auto& [name, weight] : weights) usual.push_back(weight);
  const cv::Mat1d fitted = regress(signals, right, usual);
  int column = 0;
  for (auto& [name, weight] : weights) weight = rounded(fitted(column++), 100);
  // Pages too seldom lose a value to teach this, and faint ink must never make an empty field surer.
  weights["traces"] = std::min(weights["traces"], -1.0);
  return weights;
}

}  // namespace inkmend
