#include "kernels/adapter/adapter_math.h"
#include "kernels/cuda/reduce.h"

namespace inkmend {

void run(Cuda& gpu, const PoolImage& op) { run_each(gpu, op); }
void run(Cuda& gpu, const PoolImageBwd& op) { run_each(gpu, op); }
void run(Cuda& gpu, const Modulate& op) { run_each(gpu, op); }
void run(Cuda& gpu, const HeadGate& op) { run_each(gpu, op); }
void run(Cuda& gpu, const HeadGateBwd& op) { run_each(gpu, op); }

}  // namespace inkmend
