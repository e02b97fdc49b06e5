// What a study checks and says before its first run.
#pragma once
#include "experiments/study/plan.h"

namespace inkmend {

// Throws, naming the variant, for whatever a run would refuse at its start, as far as that shows without making pages.
void check_study(const Study& study);

// Each variant with its size and how many of its runs remain, and the totals.
std::string describe_plan(const StudyPlan& plan);

// How long `device` alone would take to train the remaining runs and restore their pages. Takes a few seconds.
double estimate_seconds(const StudyPlan& plan, Device& device);

}  // namespace inkmend
