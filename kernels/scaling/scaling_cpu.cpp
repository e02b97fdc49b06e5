#include "kernels/cpu/parallel.h"
#include "kernels/scaling/scaling_math.h"

namespace inkmend {

void run(Cpu& cpu, const ScaleChannels& op) { run_each(cpu, op); }
void run(Cpu& cpu, const SimpleGate& op) { run_each(cpu, op); }
void run(Cpu& cpu, const FoldScale& op) { run_each(cpu, op); }
void run(Cpu& cpu, const FoldScaleBwd& op) { run_each(cpu, op); }

}  // namespace inkmend
