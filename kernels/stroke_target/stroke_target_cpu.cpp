#include "kernels/cpu/parallel.h"
#include "kernels/stroke_target/stroke_target_math.h"

namespace inkmend {

void run(Cpu& cpu, const StrokeTarget& op) { run_each(cpu, op); }

}  // namespace inkmend
