// Whether the scores that a run has will do for a config, whose measures and ocr.command may have changed since.
#pragma once
#include <optional>

#include "experiments/scoring/results.h"
#include "experiments/training/run_folder.h"

namespace inkmend {

// The folder's results, if they have all that the config asks for. They may have more.
// Throws if they have less, and the run cannot be scored again.
std::optional<Results> sufficient_results(const RunFolder& folder, const Config& config);

}  // namespace inkmend
