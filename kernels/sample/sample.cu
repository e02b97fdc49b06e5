#include "kernels/cuda/launch.h"
#include "kernels/sample/sample_math.h"

namespace inkmend {

void run(Cuda& gpu, const SamplePatches& op) { run_each(gpu, op); }

}  // namespace inkmend
