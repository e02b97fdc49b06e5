// The norms and q·kᵀ sum over all pixels into a few results, which leaves a GPU idle. So each image is cut into runs of
// pixels that pass for images, and their results are added.
#pragma once
#include "bench/ladders/mdta/2_tensor_cores.cuh"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend::mdta_ladder::split_pixels {

using naive::Steps;

template <class T>
Tensor by_runs(const Steps<T>& steps, Tensor (Steps<T>::*sum)(const Tensor&) const, Tensor qkv) {
  const Shape s = qkv.shape;
  int runs = steps.t.recorder().chunks(s.n, s.area(), 256, 1);
  while (s.area() % runs != 0) --runs;
  qkv.shape = {s.n * runs, 1, s.area() / runs, s.c};
  const Tensor parts = (steps.*sum)(qkv);
  Tensor sums = steps.t.make({s.n, 1, parts.shape.w, parts.shape.c}, DType::F32);
  steps.t.run(SumSplits{DType::F32, s.n, runs, parts.shape.w * parts.shape.c, parts.floats(), sums.data});
  return sums;
}

template <class T>
Var rung(Tape& t, const Var& unfiltered, const AttentionWeights& weights, const Var& residual) {
  const Steps<T> steps = tensor_cores::steps_of<T>(t, weights, residual);
  const Tensor qkv = steps.filter(unfiltered);
  steps.normalise(qkv, by_runs(steps, &Steps<T>::squares, qkv));
  return steps.apply(steps.softmax(by_runs(steps, &Steps<T>::scores, qkv)), qkv, residual);
}

}  // namespace inkmend::mdta_ladder::split_pixels
