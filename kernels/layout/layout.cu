#include "kernels/cuda/launch.h"
#include "kernels/layout/layout_math.h"

namespace inkmend {

void run(Cuda& gpu, const Convert& op) { run_each(gpu, op); }
void run(Cuda& gpu, const AddChannels& op) { run_each(gpu, op); }
void run(Cuda& gpu, const Interleave& op) { run_each(gpu, op); }
void run(Cuda& gpu, const AddToImage& op) { run_each(gpu, op); }

}  // namespace inkmend
