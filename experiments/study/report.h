#pragma once
#include "experiments/study/outcomes.h"

namespace inkmend {

// Writes report.html, tables/*.{csv,md,tex} and plots/*.svg into `folder`. Returns the main table as plain text.
std::string write_study_report(const Outcomes& outcomes, const std::filesystem::path& folder);

}  // namespace inkmend
