#include "kernels/activation/activation_math.h"
#include "kernels/cpu/parallel.h"

namespace inkmend {

void run(Cpu& cpu, const Activate& op) { run_each(cpu, op); }

}  // namespace inkmend
