// The ReLU is taken while the value is still in a register.
#pragma once
#include "bench/ladders/group_norm/1_naive.cuh"

namespace inkmend::group_norm_ladder::fused_relu {

using naive::Buffers;
using naive::Norm;

template <class T>
__global__ void normalise_kernel(const Norm<T> op) {
  if (const int i = global_thread(); i < op.s.size()) put(op.y, i, fmaxf(op.normalised(i), 0));
}

template <class T>
Var normalise(Tape& t, const Buffers<T>& b) {
  launch(t, "normalise", {2 * b.pass}, normalise_kernel<T>, a_thread_each(b.op.s.size()), b.op);
  return input(b.y);
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  naive::statistics(t, b);
  return normalise(t, b);
}

}  // namespace inkmend::group_norm_ladder::fused_relu
