#include "kernels/attention/attention_math.h"
#include "kernels/cpu/parallel.h"

namespace inkmend {

void run(Cpu& cpu, const AttentionFwd& op) { run_each(cpu, op); }
void run(Cpu& cpu, const AttentionBwd& op) { run_each(cpu, op); }

}  // namespace inkmend
