// A whole run: data, training, the model file, test scores and the report.
#pragma once
#include "experiments/config/config.h"
#include "experiments/scoring/results.h"

namespace inkmend {

// What changes how a run is carried out, but not its result.
struct RunOptions {
  double checkpoint_seconds = 30;
  bool keep_pages = false;              // whether the restored test pages are written to the run's folder
  std::filesystem::path cache{};        // a folder in which runs on the same test pages share the input's scores
  std::filesystem::path config_file{};  // which the run must not replace
};

// Throws for what complete_run would refuse at its start, as far as that shows without making or decoding a page.
void check_run(const Config& config);

// Does what the folder at `path` still lacks: all of it, the rest after an interruption, or nothing.
// All ranks of the device's group call this. The leader alone writes, and has the test scores.
Results complete_run(const Config& config, const std::filesystem::path& path, Device& device,
                     const RunOptions& options = {});

}  // namespace inkmend
