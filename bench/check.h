// Whether a result is right, and so worth timing.
#pragma once
#include "bench/results.h"
#include "bench/rig.h"

namespace inkmend::bench {

struct Difference {
  std::string part;  // such as "gradient 1"
  double error;
};

// The largest relative error among the loss, the outputs and the gradients.
Difference largest_difference(const Computed& actual, const Computed& expected);

// Off bf16's grid, where ties would put many values exactly on a kink.
std::vector<Floats> jittered(std::vector<Floats> leaves);

// The relative error of the gradients of those leaves in `at`, against a central difference. Needs float32.
double gradient_error(Rig& rig, const Computed& at, Range leaves);

// For a whole model's relative error against the CPU in float32.
Check whole_model_check(const Device& device, double error);

// Throws unless the error is within the limit.
Check require(Check check, const std::string& what);

// Runs `rig`, and compares it with `reference` on the CPU in float32; or, on that device, with finite differences.
Check check_case(Device& device, Rig& rig, const Rig::Build& reference, Passes passes);

}  // namespace inkmend::bench
