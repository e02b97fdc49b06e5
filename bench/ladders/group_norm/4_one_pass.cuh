// Mean and variance come from one pass. The sums are taken about the group's first value, since Σx² − (Σx)²/n cancels
// to nothing on blank paper.
#pragma once
#include "bench/ladders/group_norm/3_block_sums.cuh"

namespace inkmend::group_norm_ladder::one_pass {

using naive::Buffers;
using naive::Norm;

struct Sums {
  float linear = 0, square = 0;
};

template <class T>
INK_FN Sums block_sums_over(const Norm<T>& op, int slot, Range values) {
  const float shift = op.value(slot, 0);
  Sums own;
  for (int i = values.begin + thread_index(); i < values.end; i += kThreads) {
    const float offset = op.value(slot, i) - shift;
    own.linear += offset;
    own.square += offset * offset;
  }
  return {block_sum(own.linear, shared_floats()), block_sum(own.square, shared_floats() + kWarps)};
}

template <class T>
INK_FN void finish(const Norm<T>& op, int slot, const Sums& sums) {
  const float offset = sums.linear / op.slot_size();
  op.means[slot] = op.value(slot, 0) + offset;
  op.set_variance(slot, fmaxf(sums.square / op.slot_size() - offset * offset, 0));
}

template <class T>
__global__ void statistics_kernel(const Norm<T> op) {
  const Sums sums = block_sums_over(op, block_x(), {0, op.slot_size()});
  if (thread_index() == 0) finish(op, block_x(), sums);
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  launch(t, "statistics", {b.pass}, statistics_kernel<T>, {.x = b.op.slots(), .shared_floats = 2 * kWarps}, b.op);
  return fused_relu::normalise(t, b);
}

}  // namespace inkmend::group_norm_ladder::one_pass
