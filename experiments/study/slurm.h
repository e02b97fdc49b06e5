// A study's runs as a Slurm job array.
#pragma once
#include "experiments/study/jobs.h"

namespace inkmend {

// Writes the array of the runs that have work, a step that runs `collect` after them, and the script that submits both,
// which it returns.
std::filesystem::path write_slurm_scripts(const StudyPlan& plan, const CommandLine& device_arguments,
                                          const CommandLine& collect, const std::filesystem::path& folder);

}  // namespace inkmend
