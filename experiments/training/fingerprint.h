// Short hashes of content, which tell whether a resumed run still has the inputs and the checkpoint that it had.
#pragma once
#include "data/pairs.h"
#include "experiments/files/hash.h"
#include "experiments/restoration/output_plan.h"
#include "nn/named_tensors.h"

namespace inkmend {

std::string fingerprint(const PairSet& pages);
std::string fingerprint(const NamedTensors& tensors);
std::string fingerprint(const OutputPlan& plan);

}  // namespace inkmend
