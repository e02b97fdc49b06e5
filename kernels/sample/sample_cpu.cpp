#include "kernels/cpu/parallel.h"
#include "kernels/sample/sample_math.h"

namespace inkmend {

void run(Cpu& cpu, const SamplePatches& op) { run_each(cpu, op); }

}  // namespace inkmend
