// A block sums each group, and its threads meet through shuffles.
#pragma once
#include "bench/ladders/group_norm/2_fused_relu.cuh"

namespace inkmend::group_norm_ladder::block_sums {

using naive::Buffers;
using naive::Norm;

template <class T>
__global__ void statistics_kernel(const Norm<T> op) {
  const int slot = block_x();
  float sum = 0, squares = 0;
  for (int i = thread_index(); i < op.slot_size(); i += kThreads) sum += op.value(slot, i);
  const float mean = block_sum(sum, shared_floats()) / op.slot_size();
  for (int i = thread_index(); i < op.slot_size(); i += kThreads) {
    const float offset = op.value(slot, i) - mean;
    squares += offset * offset;
  }
  squares = block_sum(squares, shared_floats() + kWarps);
  if (thread_index() != 0) return;
  op.means[slot] = mean;
  op.set_variance(slot, squares / op.slot_size());
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  launch(t, "statistics", {2 * b.pass}, statistics_kernel<T>, {.x = b.op.slots(), .shared_floats = 2 * kWarps}, b.op);
  return fused_relu::normalise(t, b);
}

}  // namespace inkmend::group_norm_ladder::block_sums
