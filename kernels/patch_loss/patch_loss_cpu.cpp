#include "kernels/cpu/parallel.h"
#include "kernels/patch_loss/patch_loss_math.h"

namespace inkmend {

void run(Cpu& cpu, const PatchLossFwd& op) { run_each(cpu, op); }
void run(Cpu& cpu, const PatchLossBwd& op) { run_each(cpu, op); }

}  // namespace inkmend
