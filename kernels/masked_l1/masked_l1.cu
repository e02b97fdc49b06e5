#include "kernels/cuda/reduce.h"
#include "kernels/masked_l1/masked_l1_math.h"

namespace inkmend {
namespace {

// A kernel for each penalty, so that |a − b| does not hold the registers of sixteen logarithms.
template <Penalty kPenalty>
__global__ void __launch_bounds__(kThreads, kPenalty == Penalty::Absolute ? 4 : 2) masked_l1_kernel(MaskedL1Fwd op) {
  op.in.penalty = kPenalty;
  const int row = block_x();
  float sums[2];
  masked_l1::sum_chunk(op, row / op.chunks, row % op.chunks, thread_index(), kThreads, sums);
  write_loss_row(sums[0], sums[1], shared_floats(), op.sums + 2 * row);
}

}  // namespace

void run(Cuda& gpu, const MaskedL1Fwd& op) {
  const auto kernel = op.in.penalty == Penalty::Absolute ? masked_l1_kernel<Penalty::Absolute>
                                                         : masked_l1_kernel<Penalty::CrossEntropy>;
  launch(gpu, kernel, {.x = op.in.planes * op.chunks, .shared_floats = 2 * kWarps}, op);
}

void run(Cuda& gpu, const MaskedL1Bwd& op) {
  const masked_l1::GradientPack body{op};
  for_each(gpu, body.count(), body);
}

}  // namespace inkmend
