// A thread takes eight channels in 16 bytes, so that a tap's corners are worked out an eighth as often. The scatter
// keeps a thread a channel, which makes a warp's atomics neighbours.
#pragma once
#include "bench/ladders/deform_conv/3_gathered_offsets.cuh"

namespace inkmend::deform_conv_ladder::packs {

using columns::Samples;

template <class T>
__global__ void gather_kernel(const Samples<T> op) {
  const int c = op.in.s.c;
  if (global_thread() >= op.samples() / kPack) return;
  const int i = global_thread() * kPack;
  Pack sum{};
  op.tap(i / c).each(
      [&](int pixel, float weight, float, float) { sum += weight * load(op.in.x + (pixel * c + i % c)); });
  store(op.columns + i, sum);
}

template <class T>
__global__ void offsets_kernel(const Samples<T> op) {
  gathered_offsets::gather_offsets(op, kPack, [](const T* a, const T* b) { return total(load(a) * load(b)); });
}

template <class T>
void gather(Tape& t, const Samples<T>& op) {
  launch(t, "gather", op.forward_cost(), gather_kernel<T>, a_thread_each(op.samples() / kPack), op);
}

template <class T>
void backward(Tape& t, const Samples<T>& op) {
  gathered_offsets::backward_with(t, op, offsets_kernel<T>);
}

template <class T>
Var rung(Tape& t, const Var& x, const Var& offsets, Weight bias, Weight weight) {
  return columns::convolve<T, gather<T>, backward<T>>(t, x, offsets, bias, weight);
}

}  // namespace inkmend::deform_conv_ladder::packs
