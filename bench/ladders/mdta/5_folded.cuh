// project_out·(A·v) is (project_out·A)·v. One small matrix an image meets v, and the residual rides on that product.
#pragma once
#include "bench/ladders/mdta/4_late_norms.cuh"

namespace inkmend::mdta_ladder::folded {

using naive::matrices;
using naive::Steps;

template <class T>
Var rung(Tape& t, const Var& unfiltered, const AttentionWeights& weights, const Var& residual) {
  const Steps<T> steps = tensor_cores::steps_of<T>(t, weights, residual);
  const Shape s = steps.s;
  const Tensor qkv = steps.filter(unfiltered), a = late_norms::attention_of(steps, qkv);
  const Tensor both = t.make(a.shape), y = t.make(s);
  t.run(Gemm{y.type,
             y.type,
             s.c,
             s.c,
             s.c,
             {t.operand(weights.project_out), s.c},
             matrices(a, 0),
             matrices(both, 0),
             nullptr,
             s.n});
  t.run(Gemm{y.type, y.type, s.area(), s.c, s.c, matrices(qkv, 2 * s.c), matrices(both, 0, true), matrices(y, 0),
             residual.value.data, s.n});
  return input(y);
}

}  // namespace inkmend::mdta_ladder::folded
