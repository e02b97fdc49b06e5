#include "kernels/collective/all_reduce.h"
#include "kernels/collective/group.h"
#include "kernels/cpu/cpu.h"

namespace inkmend {

void run(Cpu& cpu, const AllReduce& op) { cpu.group().sum({op.values, static_cast<size_t>(op.count)}); }

}  // namespace inkmend
