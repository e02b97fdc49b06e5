#include "kernels/cpu/parallel.h"
#include "kernels/features/features_math.h"

namespace inkmend {

void run(Cpu& cpu, const Halve& op) { run_each(cpu, op); }
void run(Cpu& cpu, const UnitDistance& op) { run_each(cpu, op); }
void run(Cpu& cpu, const RowMoments& op) { run_each(cpu, op); }

}  // namespace inkmend
