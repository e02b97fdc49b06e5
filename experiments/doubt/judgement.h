// Values that `restore` read, held against the truth.
#pragma once
#include "experiments/doubt/confidence.h"
#include "experiments/scoring/score_table.h"

namespace inkmend {

// `truth` is a folder of records, or a corrected copy of the values.
std::vector<JudgedValue> judge_values(const std::filesystem::path& values, const std::filesystem::path& truth);

ScoreTable tabulate(const std::vector<JudgedValue>& values);

// With the weights that fit these values best.
std::string to_json_text(const std::vector<JudgedValue>& values);

// Errors caught against filled fields reviewed, as SVG.
std::string plot_errors_caught(const std::vector<JudgedValue>& values);

}  // namespace inkmend
