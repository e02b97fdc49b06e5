// The folder of a study's report. study.json marks it as one, and says which run each cell of the tables is.
#pragma once
#include "experiments/study/plan.h"

namespace inkmend {

// Throws if the folder holds anything but a study.
void require_study_folder(const std::filesystem::path& folder);

void write_study_index(const StudyPlan& plan, const std::filesystem::path& folder);

}  // namespace inkmend
