#include "kernels/adapter/adapter_math.h"
#include "kernels/cpu/parallel.h"

namespace inkmend {

void run(Cpu& cpu, const PoolImage& op) { run_each(cpu, op); }
void run(Cpu& cpu, const PoolImageBwd& op) { run_each(cpu, op); }
void run(Cpu& cpu, const Modulate& op) { run_each(cpu, op); }
void run(Cpu& cpu, const HeadGate& op) { run_each(cpu, op); }
void run(Cpu& cpu, const HeadGateBwd& op) { run_each(cpu, op); }

}  // namespace inkmend
