#include "kernels/activation/activation_math.h"
#include "kernels/cuda/launch.h"

namespace inkmend {

void run(Cuda& gpu, const Activate& op) { run_each(gpu, op); }

}  // namespace inkmend
