// An operation a kernel, as an eager framework runs it, with atomics for the sums.
#pragma once
#include "bench/ladders/kit.h"

namespace inkmend::masked_l1_ladder::naive {

struct Loss {
  int count, width;
  const float *a, *b, *mask;
  float* sums;  // rows of (Σ m·|a − b|, Σ m), which Tape::add_loss adds up
  float* scratch = nullptr;

  int64_t bytes(int images) const { return int64_t{4} * count * images; }
  INK_FN float error(int i) const { return mask[i] * fabsf(a[i] - b[i]); }
  // To the sums of the pixel's row, as one float for a whole batch would drop small terms.
  INK_FN void add(int i, float weighted_error) const {
    atomicAdd(sums + 2 * (i / width), weighted_error);
    atomicAdd(sums + 2 * (i / width) + 1, mask[i]);
  }
};

inline Loss loss_of(const Var& a, const Tensor& b, const Tensor& mask, const Tensor& sums) {
  return {a.shape().pixels(), a.shape().w, a.value.floats(), b.floats(), mask.floats(), sums.floats()};
}

__global__ void subtract_kernel(const Loss op) {
  if (const int i = global_thread(); i < op.count) op.scratch[i] = op.a[i] - op.b[i];
}

__global__ void magnitude_kernel(const Loss op) {
  if (const int i = global_thread(); i < op.count) op.scratch[i] = fabsf(op.scratch[i]);
}

__global__ void weigh_kernel(const Loss op) {
  if (const int i = global_thread(); i < op.count) op.scratch[i] *= op.mask[i];
}

__global__ void sum_kernel(const Loss op) {
  if (const int i = global_thread(); i < op.count) op.add(i, op.scratch[i]);
}

template <class>
void rung(Tape& t, const Var& a, const Tensor& b, const Tensor& mask) {
  const Tensor sums = zeros(t, {a.shape().n, a.shape().h, 1, 2}), scratch = t.make(a.shape(), DType::F32);
  Loss op = loss_of(a, b, mask, sums);
  op.scratch = scratch.floats();
  launch(t, "subtract", {op.bytes(3)}, subtract_kernel, a_thread_each(op.count), op);
  launch(t, "magnitude", {op.bytes(2)}, magnitude_kernel, a_thread_each(op.count), op);
  launch(t, "weigh", {op.bytes(3)}, weigh_kernel, a_thread_each(op.count), op);
  launch(t, "sum", {op.bytes(2)}, sum_kernel, a_thread_each(op.count), op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::masked_l1_ladder::naive
