// A run's work as commands of this program, so that a crash takes only that run with it.
#pragma once
#include "experiments/study/plan.h"

namespace inkmend {

using CommandLine = std::vector<std::string>;

// Writes the run's config, and clears the sign of an earlier failure. Returns the commands, to be run in turn.
// Each gets `device_arguments`.
std::vector<CommandLine> prepare_job(const StudyPlan& plan, const PlannedRun& run, const CommandLine& device_arguments);

}  // namespace inkmend
