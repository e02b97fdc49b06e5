// An offset's gradient is a sum over channels, so one thread can gather it. Only the input's gradient needs atomics.
#pragma once
#include "bench/ladders/deform_conv/2_columns.cuh"

namespace inkmend::deform_conv_ladder::gathered_offsets {

using columns::Samples;

// `dot` multiplies `step` channels from each of two places.
template <class T, class Dot>
INK_FN void gather_offsets(const Samples<T>& op, int step, const Dot& dot) {
  const int index = global_thread(), c = op.in.s.c;
  if (index >= op.taps()) return;
  float by_down = 0, by_right = 0;
  op.tap(index).each([&](int pixel, float, float down, float right) {
    float sum = 0;
    for (int channel = 0; channel < c; channel += step)
      sum += dot(op.columns + (index * c + channel), op.in.x + (pixel * c + channel));
    by_down += down * sum, by_right += right * sum;
  });
  op.offset_gradient(index)[0] = by_down;
  op.offset_gradient(index)[1] = by_right;
}

template <class T>
__global__ void offsets_kernel(const Samples<T> op) {
  gather_offsets(op, 1, [](const T* a, const T* b) { return get(a, 0) * get(b, 0); });
}

template <class T>
__global__ void scatter_kernel(const Samples<T> op) {
  const int i = global_thread(), c = op.in.s.c;
  if (i >= op.samples()) return;
  const float gradient = get(op.columns, i);
  op.tap(i / c).each(
      [&](int pixel, float weight, float, float) { atomicAdd(op.dx + pixel * c + i % c, weight * gradient); });
}

template <class T>
void backward_with(Tape& t, const Samples<T>& op, void (*offsets)(Samples<T>)) {
  launch(t, "offsets", {op.column_bytes() + op.x_bytes() + op.offset_bytes(sizeof(T) + 4)}, offsets,
         a_thread_each(op.taps()), op);
  launch(t, "scatter", {op.column_bytes() + op.x_bytes(8) + op.offset_bytes()}, scatter_kernel<T>,
         a_thread_each(op.samples()), op);
}

template <class T>
void backward(Tape& t, const Samples<T>& op) {
  backward_with(t, op, offsets_kernel<T>);
}

template <class T>
Var rung(Tape& t, const Var& x, const Var& offsets, Weight bias, Weight weight) {
  return columns::convolve<T, columns::gather<T>, backward<T>>(t, x, offsets, bias, weight);
}

}  // namespace inkmend::deform_conv_ladder::gathered_offsets
