#include "kernels/cuda/launch.h"
#include "kernels/stroke_target/stroke_target_math.h"

namespace inkmend {

void run(Cuda& gpu, const StrokeTarget& op) { run_each(gpu, op); }

}  // namespace inkmend
