// Scores as people read them, on a terminal and in a report.
#pragma once
#include "experiments/scoring/score_sheet.h"

namespace inkmend {

struct ScoreColumn {
  std::string title;
  const ScoreSheet* sheet;
};

struct ScoreTable {
  std::vector<std::vector<std::string>> rows;  // the first holds the titles, and each other starts with a measure
  std::vector<std::string> notes;
};

// Mean ± standard deviation over pages. Where pages were read, also the error rates and a column for their floor.
ScoreTable tabulate(std::span<const ScoreColumn> columns);

std::string to_plain_text(const ScoreTable& table);

// With the decimals that suit the measure, or a dash.
std::string format_score(std::string_view measure, std::optional<double> score);

}  // namespace inkmend
