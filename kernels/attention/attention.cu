#include "kernels/attention/attention_math.h"
#include "kernels/cuda/reduce.h"

namespace inkmend {

void run(Cuda& gpu, const AttentionFwd& op) { run_each(gpu, op); }
void run(Cuda& gpu, const AttentionBwd& op) { run_each(gpu, op); }

}  // namespace inkmend
