#include "kernels/cuda/reduce.h"
#include "kernels/scaling/scaling_math.h"

namespace inkmend {

void run(Cuda& gpu, const ScaleChannels& op) { run_each(gpu, op); }
void run(Cuda& gpu, const SimpleGate& op) { run_each(gpu, op); }
void run(Cuda& gpu, const FoldScale& op) { run_each(gpu, op); }
void run(Cuda& gpu, const FoldScaleBwd& op) { run_each(gpu, op); }

}  // namespace inkmend
