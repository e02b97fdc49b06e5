// A block adds its values through shuffles and writes one row: no atomics, nothing to clear, and the same bits each
// time.
#pragma once
#include "bench/ladders/masked_l1/2_fused.cuh"

namespace inkmend::masked_l1_ladder::block_sums {

using naive::Loss;
using naive::loss_of;

__global__ void loss_kernel(const Loss op) {
  const int i = global_thread();
  const bool inside = i < op.count;  // the others must still take part in the shuffles
  write_loss_row(inside ? op.error(i) : 0, inside ? op.mask[i] : 0, shared_floats(), op.sums + 2 * block_x());
}

template <class>
void rung(Tape& t, const Var& a, const Tensor& b, const Tensor& mask) {
  const Grid grid = a_thread_each(a.shape().size(), 2 * kWarps);
  const Tensor sums = t.floats(grid.x, 2);
  const Loss op = loss_of(a, b, mask, sums);
  launch(t, "masked_l1", {op.bytes(3)}, loss_kernel, grid, op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::masked_l1_ladder::block_sums
