#include "kernels/adamw/adamw_math.h"
#include "kernels/cuda/reduce.h"

namespace inkmend {
namespace {

__global__ void __launch_bounds__(kThreads) squares_kernel(const AdamW op) {
  const float sum = block_sum(adamw::sum_squares(op, block_x(), thread_index(), kThreads), shared_floats());
  if (thread_index() == 0) op.squares.sums[block_x()] = sum;
}

__global__ void __launch_bounds__(kThreads) begin_step_kernel(const AdamW op) {
  float sum = 0;
  for (int row = thread_index(); row < op.squares.rows; row += kThreads) sum += op.squares.sums[row];
  sum = block_sum(sum, shared_floats());
  if (thread_index() == 0) adamw::begin_step(op, sum);
}

}  // namespace

void run(Cuda& gpu, const AdamW& op) {
  launch(gpu, squares_kernel, {.x = op.squares.rows, .shared_floats = kWarps}, op);
  launch(gpu, begin_step_kernel, {.shared_floats = kWarps}, op);
  for_each(gpu, op.count / kPack, adamw::UpdatePack{op});
}

void run(Cuda& gpu, const UndoIfFailed& op) { for_each(gpu, op.update.count / kPack, adamw::UndoPack{op}); }

}  // namespace inkmend
