// Each sample is taken once, into columns, and a matrix product does the rest. Backward, a thread for each sample adds
// its share to both gradients with atomics.
#pragma once
#include "autograd/linear_ops.h"
#include "bench/ladders/deform_conv/1_naive.cuh"
#include "kernels/layout/layout.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend::deform_conv_ladder::columns {

using naive::Sampling;
using naive::Tap;

template <class T>
struct Samples {
  Sampling<T> in;
  T* columns;  // [pixels, taps, channels]; backward, their gradient
  float *dx = nullptr, *doffsets = nullptr;

  constexpr int taps() const { return in.s.pixels() * kDeformTaps; }
  constexpr int samples() const { return taps() * in.s.c; }
  int64_t column_bytes() const { return int64_t{samples()} * sizeof(T); }
  int64_t x_bytes(int value_size = sizeof(T)) const { return in.s.size() * value_size; }
  int64_t offset_bytes(int value_size = sizeof(T)) const {
    return int64_t{in.s.pixels()} * kOffsetChannels * value_size;
  }
  Cost forward_cost() const { return {x_bytes() + offset_bytes() + column_bytes()}; }

  // `index` counts the taps of all pixels.
  INK_FN Tap tap(int index) const { return {in, index / kDeformTaps, index % kDeformTaps}; }
  INK_FN float* offset_gradient(int index) const {
    return doffsets + index / kDeformTaps * kOffsetChannels + index % kDeformTaps * 2;
  }
};

template <class T>
__global__ void gather_kernel(const Samples<T> op) {
  const int i = global_thread(), c = op.in.s.c;
  if (i < op.samples()) put(op.columns, i, op.tap(i / c).sample(op.in, i % c));
}

template <class T>
__global__ void scatter_kernel(const Samples<T> op) {
  const int i = global_thread(), c = op.in.s.c;
  if (i >= op.samples()) return;
  const float gradient = get(op.columns, i);
  float by_down = 0, by_right = 0;
  op.tap(i / c).each([&](int pixel, float weight, float down, float right) {
    atomicAdd(op.dx + pixel * c + i % c, weight * gradient);
    const float x = get(op.in.x, pixel * c + i % c);
    by_down += down * x, by_right += right * x;
  });
  atomicAdd(op.offset_gradient(i / c), gradient * by_down);
  atomicAdd(op.offset_gradient(i / c) + 1, gradient * by_right);
}

template <class T>
void gather(Tape& t, const Samples<T>& op) {
  launch(t, "gather", op.forward_cost(), gather_kernel<T>, a_thread_each(op.samples()), op);
}

template <class T>
void scatter(Tape& t, const Samples<T>& op) {
  const Cost cost{op.column_bytes() + op.x_bytes(sizeof(T) + 8) + op.offset_bytes(sizeof(T) + 8)};
  launch(t, "scatter", cost, scatter_kernel<T>, a_thread_each(op.samples()), op);
}

inline Tensor rounded(Tape& t, const Tensor& floats) {
  Tensor result = t.make(floats.shape);
  t.run(Convert{DType::F32, result.type, floats.data, result.data, floats.shape.size()});
  return result;
}

// The whole layer, from a rung's two directions.
template <class T, auto kForward, auto kBackward>
Var convolve(Tape& t, const Var& x, const Var& offsets, Weight bias, Weight weight) {
  const Shape s = x.shape();
  const Sampling<T> in{s, data_of<T>(x.value), data_of<T>(offsets.value), t.values(bias)};
  const Tensor samples = t.make(s.with_channels(kDeformTaps * s.c));
  kForward(t, Samples<T>{in, data_of<T>(samples)});
  const auto backward = [=, &t](const Tensor& dsamples) {
    const Tensor dx = zeros(t, s), doffsets = zeros(t, offsets.shape());
    kBackward(t, Samples<T>{in, data_of<T>(dsamples), dx.floats(), doffsets.floats()});
    t.add_gradient(x.gradient, rounded(t, dx));
    t.add_gradient(offsets.gradient, rounded(t, doffsets));
    const int chunks = t.recorder().chunks(s.n, s.area(), kThreads, 4);
    const Tensor dbias = t.floats(s.n * chunks, kOffsetChannels);
    t.run(SumChannels{DType::F32, doffsets.shape, doffsets.data, chunks, dbias.floats()});
    t.sum_gradient(bias, dbias);
  };
  return linear(t, t.result(samples, backward), weight);
}

template <class T>
Var rung(Tape& t, const Var& x, const Var& offsets, Weight bias, Weight weight) {
  return convolve<T, gather<T>, scatter<T>>(t, x, offsets, bias, weight);
}

}  // namespace inkmend::deform_conv_ladder::columns
