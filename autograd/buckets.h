// Cuts the flat gradient into runs that the ranks can sum while backward is still writing others.
#pragma once
#include <cstddef>
#include <vector>

#include "autograd/flat_buffers.h"

namespace inkmend {

struct Bucket {
  Weight run;
  size_t complete_after;  // how many gradients backward has written once this run's are among them
};

// `written` are the weights in the order in which backward writes their gradients, and the buckets come in the order in
// which they are complete. Only a bucket of a single weight has more than `most_bytes`.
std::vector<Bucket> plan_buckets(const std::vector<Weight>& written, int64_t most_bytes);

}  // namespace inkmend
