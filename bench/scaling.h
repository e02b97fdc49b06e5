// Training steps on 1 to N ranks, at the same batch a rank, and their all-reduces alone.
#pragma once
#include "bench/benchmark.h"
#include "experiments/ranks/ranks.h"

namespace inkmend::bench {

// Of the steps that the filters select: STEP/ranks=N and STEP/ranks=N/all_reduce. --gpus gives 1, each power of two and
// N ranks; a cluster's launcher gives 1 and N, and the results to the leader alone.
std::optional<Results> measure_scaling(const RankOptions& ranks, const Options& options);

}  // namespace inkmend::bench
