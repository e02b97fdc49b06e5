// Two runs, row by row.
#pragma once
#include "bench/results.h"

namespace inkmend::bench {

// A table of the rows that both have, and a summary. Throws if there is none. A row is "faster" or "slower" only by
// more than its spread and the device's noise, and is "unclear" if a busy machine could explain that.
std::string compare(const Results& before, const Results& after);

}  // namespace inkmend::bench
