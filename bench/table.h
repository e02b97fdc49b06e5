// Results as text.
#pragma once
#include "bench/results.h"

namespace inkmend::bench {

using Cells = std::vector<std::string>;

Cells column_titles();
// An untimed row has its counts alone.
Cells cells_of(const Row& row, const Peaks& peaks);

// At least three digits, or a dash for 0.
std::string format_figure(double value);
// "12.3 µs", "4.56 ms" or "7.89 s".
std::string format_time(double ms);
std::string describe_run(const Results& results);
std::string describe_peaks(const Peaks& peaks);

// The name comes last, so that rows line up as they arrive.
std::string table_line(const Cells& cells);
std::string table_head(const Results& results);
std::string table_line(const Row& row, const Peaks& peaks);
std::string table_line(const Failure& failure);
std::string table_of(const Results& results);

}  // namespace inkmend::bench
