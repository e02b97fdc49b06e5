// The tables of a study's report. Only that of costs depends on the clock.
#pragma once
#include "experiments/report/study/analysis.h"

namespace inkmend {

Table score_table(const Analysis& analysis);
Table difference_table(const Analysis& analysis);

Table training_table(const Analysis& analysis);
Table cost_table(const Analysis& analysis);

// A row for each variant and seed, and one for each epoch of those.
std::vector<CsvRow> run_rows(const Analysis& analysis);
std::vector<CsvRow> epoch_rows(const Analysis& analysis);

// Of its finished runs.
Sample training_seconds(const VariantScores& variant);

}  // namespace inkmend
