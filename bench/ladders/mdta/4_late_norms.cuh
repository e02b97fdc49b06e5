// q and k are never normalised: their c×c products are divided by the norms instead.
#pragma once
#include "bench/ladders/mdta/3_split_pixels.cuh"

namespace inkmend::mdta_ladder::late_norms {

using naive::Steps;

struct Cosines {
  int images, c;
  float* products;
  const float* squares;
};

__global__ void cosines_kernel(const Cosines op) {
  const int i = global_thread(), image = i / (op.c * op.c);
  if (image >= op.images) return;
  const float *of_q = op.squares + image * 2 * op.c, *of_k = of_q + op.c;
  op.products[i] *= naive::inverse_norm(of_q[i / op.c % op.c]) * naive::inverse_norm(of_k[i % op.c]);
}

template <class T>
Tensor attention_of(const Steps<T>& steps, const Tensor& qkv) {
  const Tensor squares = split_pixels::by_runs(steps, &Steps<T>::squares, qkv);
  const Tensor products = split_pixels::by_runs(steps, &Steps<T>::scores, qkv);
  const Cosines op{steps.s.n, steps.c, products.floats(), squares.floats()};
  launch(steps.t, "cosines", {2 * bytes_of(products)}, cosines_kernel, a_thread_each(products.shape.size()), op);
  return steps.softmax(products);
}

template <class T>
Var rung(Tape& t, const Var& unfiltered, const AttentionWeights& weights, const Var& residual) {
  const Steps<T> steps = tensor_cores::steps_of<T>(t, weights, residual);
  const Tensor qkv = steps.filter(unfiltered);
  return steps.apply(attention_of(steps, qkv), qkv, residual);
}

}  // namespace inkmend::mdta_ladder::late_norms
