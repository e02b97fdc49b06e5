#include "kernels/cuda/launch.h"
#include "kernels/gelu/gelu_math.h"

namespace inkmend {

void run(Cuda& gpu, const BiasGelu& op) { run_each(gpu, op); }

}  // namespace inkmend
