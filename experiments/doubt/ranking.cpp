#include "experiments/doubt/ranking.h"

#include <algorithm>
#include <cmath>

namespace inkmend {

Ranking::Ranking(std::vector<FieldVerdict> verdicts) {
  std::sort(verdicts.begin(), verdicts.end(), [](const auto& a, const auto& b) { return a.confidence < b.confidence; });
  for (const FieldVerdict& verdict : verdicts) {
    if (ties_.empty() || ties_.back()[0].confidence != verdict.confidence) ties_.emplace_back();
    ties_.back().push_back(verdict);
    fields_ += 1;
    errors_ += verdict.right ? 0 : 1;
  }
}

std::optional<double> Ranking::auroc(std::span<const int> times) const {
  double all_right = 0, all_wrong = 0, ordered_pairs = 0;
  for (const std::vector<FieldVerdict>& tie : ties_) {
    double right = 0, wrong = 0;
    for (const FieldVerdict& verdict : tie) (verdict.right ? right : wrong) += times.empty() ? 1 : times[verdict.page];
    ordered_pairs += right * (all_wrong + wrong / 2);
    all_right += right;
    all_wrong += wrong;
  }
  if (all_right == 0 || all_wrong == 0) return {};
  return ordered_pairs / (all_right * all_wrong);
}

double Ranking::errors_caught(double reviewed) const {
  double left = reviewed * fields_, caught = 0;
  for (const std::vector<FieldVerdict>& tie : ties_) {
    const double size = static_cast<double>(tie.size()), seen = std::min(left, size);
    for (const FieldVerdict& verdict : tie) caught += verdict.right ? 0 : seen / size;
    left -= seen;
  }
  return errors_ == 0 ? 1 : caught / errors_;
}

double Ranking::calibration_error() const {
  constexpr int kRanges = 10;
  std::array<double, kRanges> excess{};
  for (const std::vector<FieldVerdict>& tie : ties_) {
    const auto range = static_cast<size_t>(std::clamp(tie[0].confidence * kRanges, 0.0, kRanges - 1.0));
    for (const FieldVerdict& verdict : tie) excess.at(range) += verdict.confidence - (verdict.right ? 1 : 0);
  }
  double error = 0;
  for (const double sum : excess) error += std::abs(sum) / std::max(1.0, fields_);
  return error;
}

}  // namespace inkmend
