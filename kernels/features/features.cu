#include "kernels/cuda/reduce.h"
#include "kernels/features/features_math.h"

namespace inkmend {

void run(Cuda& gpu, const Halve& op) { run_each(gpu, op); }
void run(Cuda& gpu, const UnitDistance& op) { run_each(gpu, op); }
void run(Cuda& gpu, const RowMoments& op) { run_each(gpu, op); }

}  // namespace inkmend
