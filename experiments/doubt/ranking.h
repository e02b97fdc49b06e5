// How well a confidence tells wrongly read fields from rightly read ones.
#pragma once
#include <array>
#include <optional>
#include <span>
#include <vector>

namespace inkmend {

struct FieldVerdict {
  double confidence;
  bool right;
  int page;  // from 0
};

class Ranking {
 public:
  explicit Ranking(std::vector<FieldVerdict> verdicts);

  // The chance that a right field has a higher confidence than a wrong one, a tie counting half. Empty without both.
  // Each page counts `times[page]` times, if given.
  std::optional<double> auroc(std::span<const int> times = {}) const;

  // The share of the errors that are met by reviewing this share of the fields, the most doubtful first.
  double errors_caught(double reviewed) const;

  // The mean distance between confidence and the share that is right, over ten equal ranges of confidence.
  double calibration_error() const;

 private:
  std::vector<std::vector<FieldVerdict>> ties_;  // by rising confidence
  double fields_ = 0, errors_ = 0;
};

}  // namespace inkmend
