#include "kernels/cuda/reduce.h"
#include "kernels/masked_l1/masked_l1_math.h"

namespace inkmend {
namespace {

__global__ void __launch_bounds__(kThreads, 2) masked_l1_kernel(const MaskedL1Fwd op) {
  const int row = block_x();
  float sums[2];
  masked_l1::sum_chunk(op, row / op.chunks, row % op.chunks, thread_index(), kThreads, sums);
  write_loss_row(sums[0], sums[1], shared_floats(), op.sums + 2 * row);
}

}  // namespace

void run(Cuda& gpu, const MaskedL1Fwd& op) {
  launch(gpu, masked_l1_kernel, {.x = op.in.planes * op.chunks, .shared_floats = 2 * kWarps}, op);
}

void run(Cuda& gpu, const MaskedL1Bwd& op) {
  const masked_l1::GradientPack body{op};
  for_each(gpu, body.count(), body);
}

}  // namespace inkmend
