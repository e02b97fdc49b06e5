// One kernel, whose intermediate values stay in registers.
#pragma once
#include "bench/ladders/masked_l1/1_naive.cuh"

namespace inkmend::masked_l1_ladder::fused {

using naive::Loss;
using naive::loss_of;

__global__ void loss_kernel(const Loss op) {
  if (const int i = global_thread(); i < op.count) op.add(i, op.error(i));
}

template <class>
void rung(Tape& t, const Var& a, const Tensor& b, const Tensor& mask) {
  const Tensor sums = zeros(t, {a.shape().n, a.shape().h, 1, 2});
  const Loss op = loss_of(a, b, mask, sums);
  launch(t, "masked_l1", {op.bytes(3)}, loss_kernel, a_thread_each(op.count), op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::masked_l1_ladder::fused
