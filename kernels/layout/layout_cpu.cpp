#include "kernels/cpu/parallel.h"
#include "kernels/layout/layout_math.h"

namespace inkmend {

void run(Cpu& cpu, const Convert& op) { run_each(cpu, op); }
void run(Cpu& cpu, const AddChannels& op) { run_each(cpu, op); }
void run(Cpu& cpu, const Interleave& op) { run_each(cpu, op); }
void run(Cpu& cpu, const AddToImage& op) { run_each(cpu, op); }

}  // namespace inkmend
