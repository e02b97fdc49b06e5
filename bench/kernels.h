#pragma once
#include "bench/benchmark.h"

namespace inkmend::bench {

// kernel/CASE/SHAPE for each row of the case table, and ladder/CASE/SHAPE/RUNG.
void add_kernels(Benchmarks& all, Device& device, const Options& options);

}  // namespace inkmend::bench
