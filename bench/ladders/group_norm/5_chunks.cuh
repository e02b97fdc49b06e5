// Each group is cut into chunks, so that there are blocks for every processor. A small kernel adds up the chunks.
#pragma once
#include "bench/ladders/group_norm/4_one_pass.cuh"

namespace inkmend::group_norm_ladder::chunks {

using naive::Buffers;
using naive::Norm;

template <class T>
struct Chunked {
  Norm<T> norm;
  int chunks;
  one_pass::Sums* sums;  // [slots, chunks]
};

template <class T>
__global__ void sums_kernel(const Chunked<T> op) {
  const Range values = part_of(op.norm.slot_size(), op.chunks, block_x() % op.chunks);
  const one_pass::Sums sums = one_pass::block_sums_over(op.norm, block_x() / op.chunks, values);
  if (thread_index() == 0) op.sums[block_x()] = sums;
}

template <class T>
__global__ void merge_kernel(const Chunked<T> op) {
  const int slot = global_thread();
  if (slot >= op.norm.slots()) return;
  one_pass::Sums all;
  for (int i = slot * op.chunks; i < (slot + 1) * op.chunks; ++i)
    all.linear += op.sums[i].linear, all.square += op.sums[i].square;
  one_pass::finish(op.norm, slot, all);
}

template <class T>
void statistics(Tape& t, const Buffers<T>& b, int chunks, void (*kernel)(Chunked<T>), Grid grid) {
  const Tensor sums = t.floats(b.op.slots() * chunks, 2);
  const Chunked<T> op{b.op, chunks, data_of<one_pass::Sums>(sums)};
  launch(t, "sums", {b.pass + bytes_of(sums)}, kernel, grid, op);
  launch(t, "merge", {bytes_of(sums)}, merge_kernel<T>, a_thread_each(b.op.slots()), op);
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  const int count = t.recorder().chunks(b.op.slots(), b.op.slot_size(), kThreads, 8);
  statistics(t, b, count, sums_kernel<T>, {.x = b.op.slots() * count, .shared_floats = 2 * kWarps});
  return fused_relu::normalise(t, b);
}

}  // namespace inkmend::group_norm_ladder::chunks
