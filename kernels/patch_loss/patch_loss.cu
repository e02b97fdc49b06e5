#include "kernels/cuda/launch.h"
#include "kernels/patch_loss/patch_loss_math.h"

namespace inkmend {

void run(Cuda& gpu, const PatchLossFwd& op) { run_each(gpu, op); }
void run(Cuda& gpu, const PatchLossBwd& op) { run_each(gpu, op); }

}  // namespace inkmend
