// What the checks read from a stored set of forms or manuscripts.
#pragma once
#include <map>
#include <optional>

#include "data/forms/form.h"
#include "data/splits.h"
#include "experiments/checks/page_statistics.h"

namespace inkmend {

struct SurveyedDocument {
  std::string name{};
  Split split = Split::kTrain;
  std::map<std::string, double> parameters{};  // of its degradation; a step that it did not get is absent
  std::optional<PageStatistics> statistics{};  // of its degraded page, as training gets it
  // Of forms.
  int page = 0;
  std::string refusal{};
  double matches = 0, inliers = 0, inlier_ratio = 0;
};

struct SetSurvey {
  std::optional<Form> form{};
  std::vector<SurveyedDocument> documents{};
};

// Only the first `most_pages` usable documents get their statistics. No other pixels are read.
SetSurvey survey_set(const std::filesystem::path& file, int most_pages);

}  // namespace inkmend
