#include "experiments/training/rescoring.h"

#include <algorithm>

#include "experiments/process/progress.h"
#include "experiments/scoring/added_measures.h"
#include "kernels/core/error.h"

namespace inkmend {

std::optional<Results> sufficient_results(const RunFolder& folder, const Config& config) {
  if (!std::filesystem::exists(folder.results_file())) return {};
  Results results = read_results(folder.results_file());
  const std::vector<std::string> wanted = scoring_parts(config.measures, config.ocr);
  const auto is_there = [&](const std::string& part) { return results.scoring.find(part) != std::string::npos; };
  if (std::all_of(wanted.begin(), wanted.end(), is_there)) {
    if (results.scoring != scoring_text(wanted)) {
      say("The run keeps its scores, which come from measures or an ocr.command that this config does not name.");
    }
    return results;
  }
  if (signature_of(config.model).trained && !std::filesystem::exists(folder.path() / kCheckpointName)) {
    fail(
        "{} was scored with other measures or another ocr.command, and lacks the {} that scoring it again needs; use "
        "restore and eval",
        folder.path().string(), kCheckpointName);
  }
  say("The measures or ocr.command have changed, so the run is scored again. Its earlier results are kept.");
  return {};
}

}  // namespace inkmend
