// The definition, a kernel a line: a thread sums each group, and a thread writes each value.
#pragma once
#include "bench/ladders/kit.h"
#include "kernels/group_norm/group_norm.h"

namespace inkmend::group_norm_ladder::naive {

// A slot is one group of one image.
template <class T>
struct Norm {
  Shape s;
  const T* x;
  const float* affine;
  float *means, *inverse_deviations;  // of each slot
  T* y;

  constexpr int slots() const { return s.n * kGroups; }
  constexpr int width() const { return s.c / kGroups; }
  constexpr int slot_size() const { return s.area() * width(); }

  INK_FN float value(int slot, int i) const {
    return get(x, (slot / kGroups * s.area() + i / width()) * s.c + slot % kGroups * width() + i % width());
  }
  INK_FN void set_variance(int slot, float variance) const {
    inverse_deviations[slot] = 1 / sqrtf(variance + kNormEpsilon);
  }
  INK_FN float normalised(int i) const {
    const int channel = i % s.c, slot = i / (s.area() * s.c) * kGroups + channel / width();
    return (get(x, i) - means[slot]) * inverse_deviations[slot] * affine[channel] + affine[s.c + channel];
  }
};

template <class T>
struct Buffers {
  Tensor means, inverse_deviations, y;
  Norm<T> op;
  int64_t pass;  // the bytes of one pass over x or y

  Buffers(Tape& t, const Var& x, Weight affine)
      : means(t.floats(x.shape().n, kGroups)),
        inverse_deviations(t.floats(x.shape().n, kGroups)),
        y(t.make(x.shape())),
        op{x.shape(),      data_of<T>(x.value),         t.values(affine),
           means.floats(), inverse_deviations.floats(), data_of<T>(y)},
        pass(bytes_of(y)) {}
};

// In double, as a float that has taken a million terms drops the next.
template <class T>
__global__ void mean_kernel(const Norm<T> op) {
  const int slot = global_thread();
  if (slot >= op.slots()) return;
  double sum = 0;
  for (int i = 0; i < op.slot_size(); ++i) sum += op.value(slot, i);
  op.means[slot] = static_cast<float>(sum) / op.slot_size();
}

template <class T>
__global__ void variance_kernel(const Norm<T> op) {
  const int slot = global_thread();
  if (slot >= op.slots()) return;
  double sum = 0;
  for (int i = 0; i < op.slot_size(); ++i) {
    const float offset = op.value(slot, i) - op.means[slot];
    sum += offset * offset;
  }
  op.set_variance(slot, static_cast<float>(sum) / op.slot_size());
}

template <class T>
__global__ void normalise_kernel(const Norm<T> op) {
  if (const int i = global_thread(); i < op.s.size()) put(op.y, i, op.normalised(i));
}

template <class T>
__global__ void relu_kernel(const Norm<T> op) {
  if (const int i = global_thread(); i < op.s.size()) put(op.y, i, fmaxf(get(op.y, i), 0));
}

template <class T>
void statistics(Tape& t, const Buffers<T>& b) {
  launch(t, "mean", {b.pass}, mean_kernel<T>, a_thread_each(b.op.slots()), b.op);
  launch(t, "variance", {b.pass}, variance_kernel<T>, a_thread_each(b.op.slots()), b.op);
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  statistics(t, b);
  launch(t, "normalise", {2 * b.pass}, normalise_kernel<T>, a_thread_each(b.op.s.size()), b.op);
  launch(t, "relu", {2 * b.pass}, relu_kernel<T>, a_thread_each(b.op.s.size()), b.op);
  return input(b.y);
}

}  // namespace inkmend::group_norm_ladder::naive
