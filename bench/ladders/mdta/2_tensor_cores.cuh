// The three products go to cuBLASLt, which reads each head where it lies.
#pragma once
#include "bench/ladders/mdta/1_naive.cuh"

namespace inkmend::mdta_ladder::tensor_cores {

using naive::Steps;

template <class T>
Steps<T> steps_of(Tape& t, const AttentionWeights& weights, const Var& residual) {
  return {t, weights, residual.shape(), [](Tape& tape, const Gemm& op) { tape.run(op); }};
}

template <class T>
Var rung(Tape& t, const Var& qkv, const AttentionWeights& weights, const Var& residual) {
  return steps_of<T>(t, weights, residual).as_drawn(qkv, residual);
}

}  // namespace inkmend::mdta_ladder::tensor_cores
