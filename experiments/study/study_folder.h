// The folder of a study's report. study.json marks it as one, and says which run each cell of the tables is.
#pragma once
#include "experiments/study/plan.h"

namespace inkmend {

// Throws if the folder holds anything but a study.
void require_study_folder(const std::filesystem::path& folder);

// Throws if the folder's study has none of the plan's runs, so that a forgotten option does not empty its report.
void require_same_study(const StudyPlan& plan, const std::filesystem::path& folder);

void write_study_index(const StudyPlan& plan, const std::filesystem::path& folder);

}  // namespace inkmend
