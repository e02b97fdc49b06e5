#include "kernels/cpu/parallel.h"
#include "kernels/gelu/gelu_math.h"

namespace inkmend {

void run(Cpu& cpu, const BiasGelu& op) { run_each(cpu, op); }

}  // namespace inkmend
