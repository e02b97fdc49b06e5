// Two runs, row by row.
#pragma once
#include "bench/results.h"

namespace inkmend::bench {

// "faster" or "slower" only if the middle halves of the samples lie apart, and the medians differ by over 3%.
const char* verdict(const Timing& before, const Timing& after);

// A table of the rows that both have, and a summary. Throws if there is none.
std::string compare(const Results& before, const Results& after);

}  // namespace inkmend::bench
