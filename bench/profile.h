// Where a step's time goes. Its launches run in order on one stream, so each meets the cache as it does in training.
#pragma once
#include "bench/results.h"
#include "kernels/core/program.h"

namespace inkmend::bench {

// The milliseconds of each launch in one pass.
using LaunchTimes = std::vector<double>;

std::vector<LaunchTimes> time_each_launch(Device& device, const Program& step, int passes);

// NAME/size/… for equal work, NAME/layer/… in the model's order, NAME/kernel/… from the slowest, and NAME/all.
std::vector<Row> profile_rows(const std::string& name, const std::vector<Launch>& launches,
                              const std::vector<LaunchTimes>& passes);

// Starts launches 0 to count − 1, with a CUDA event after each. Exists only in builds with CUDA.
LaunchTimes time_with_events(Cuda& gpu, size_t count, const std::function<void(size_t)>& start);

}  // namespace inkmend::bench
