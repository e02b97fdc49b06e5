#include "kernels/cpu/parallel.h"
#include "kernels/fusion/fusion_math.h"

namespace inkmend {

void run(Cpu& cpu, const FusionFwd& op) { run_each(cpu, op); }
void run(Cpu& cpu, const FusionBwd& op) { run_each(cpu, op); }

}  // namespace inkmend
