// A thread adds many values in a register, and only then pays for the block's sum.
#pragma once
#include "bench/ladders/masked_l1/3_block_sums.cuh"

namespace inkmend::masked_l1_ladder::long_threads {

using naive::Loss;
using naive::loss_of;

struct Chunked {
  Loss loss;
  int chunks;
};

__global__ void loss_kernel(const Chunked op) {
  const Range values = part_of(op.loss.count, op.chunks, block_x());
  float error = 0, weight = 0;
  for (int i = values.begin + thread_index(); i < values.end; i += kThreads) {
    error += op.loss.error(i);
    weight += op.loss.mask[i];
  }
  write_loss_row(error, weight, shared_floats(), op.loss.sums + 2 * block_x());
}

template <class>
void rung(Tape& t, const Var& a, const Tensor& b, const Tensor& mask) {
  const int chunks = t.recorder().chunks(1, a.shape().pixels(), 8 * kThreads, 8);
  const Tensor sums = t.floats(chunks, 2);
  const Chunked op{loss_of(a, b, mask, sums), chunks};
  launch(t, "masked_l1", {op.loss.bytes(3)}, loss_kernel, {.x = chunks, .shared_floats = 2 * kWarps}, op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::masked_l1_ladder::long_threads
