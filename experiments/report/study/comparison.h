#pragma once
#include "experiments/report/study/analysis.h"

namespace inkmend {

// Fills in each variant's difference from the reference. One family of tests is one column: every variant but the
// reference, even if it has no test yet, so that an unfinished study claims no more than the finished one would.
void compare_with_reference(Analysis& analysis);

}  // namespace inkmend
