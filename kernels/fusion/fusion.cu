#include "kernels/cuda/launch.h"
#include "kernels/fusion/fusion_math.h"

namespace inkmend {

void run(Cuda& gpu, const FusionFwd& op) { run_each(gpu, op); }
void run(Cuda& gpu, const FusionBwd& op) { run_each(gpu, op); }

}  // namespace inkmend
