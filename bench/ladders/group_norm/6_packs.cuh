// A thread keeps one pack of eight channels and walks down the pixels. A warp then reads consecutive memory, 16 bytes a
// thread, and finds its groups once. A block takes one chunk (x) of one image (y).
#pragma once
#include "bench/ladders/group_norm/5_chunks.cuh"

namespace inkmend::group_norm_ladder::packs {

using naive::Buffers;
using naive::Norm;

// value(slot), for each channel of the thread's pack.
template <class T, class Value>
INK_FN Pack by_slot(const Norm<T>& op, const Columns& at, const Value& value) {
  Pack spread{};
  INK_UNROLL for (int i = 0; i < kPack; ++i) spread[i] = value(block_y() * kGroups + (at.channel + i) / op.width());
  return spread;
}

INK_FN int place(const Shape& s, const Columns& at, int pixel) {
  return (block_y() * s.area() + pixel) * s.c + at.channel;
}

template <class T>
__global__ void sums_kernel(const chunks::Chunked<T> op) {
  const Norm<T>& norm = op.norm;
  const Columns at(norm.s.c);
  const Pack shift = by_slot(norm, at, [&](int slot) { return norm.value(slot, 0); });
  Pack sums[2] = {};
  at.forwards(part_of(norm.s.area(), op.chunks, block_x()), [&](int pixel) {
    const Pack offset = load(norm.x + place(norm.s, at, pixel)) - shift;
    sums[0] += offset;
    sums[1] += offset * offset;
  });
  float* totals = shared_floats();
  at.add_rows(sums, totals);

  const int group = thread_index();
  if (group >= kGroups) return;
  one_pass::Sums all;
  for (int c = group * norm.width(); c < (group + 1) * norm.width(); ++c)
    all.linear += totals[c], all.square += totals[norm.s.c + c];
  op.sums[(block_y() * kGroups + group) * op.chunks + block_x()] = all;
}

template <class T>
__global__ void normalise_kernel(const chunks::Chunked<T> op) {
  const Norm<T>& norm = op.norm;
  const Columns at(norm.s.c);
  const Pack mean = by_slot(norm, at, [&](int slot) { return norm.means[slot]; });
  const Pack gain =
      by_slot(norm, at, [&](int slot) { return norm.inverse_deviations[slot]; }) * load(norm.affine + at.channel);
  const Pack bias = load(norm.affine + norm.s.c + at.channel);
  at.forwards(part_of(norm.s.area(), op.chunks, block_x()), [&](int pixel) {
    const int i = place(norm.s, at, pixel);
    store(norm.y + i, larger((load(norm.x + i) - mean) * gain + bias, Pack{}));
  });
}

template <class T>
Var rung(Tape& t, const Var& x, Weight affine) {
  const Buffers<T> b(t, x, affine);
  const Shape s = x.shape();
  const int count = t.recorder().chunks(s.n, s.area(), kMaxChannels / s.c, 4);
  chunks::statistics(t, b, count, sums_kernel<T>, {count, s.n, Columns::shared_floats_for(2)});
  launch(t, "normalise", {2 * b.pass}, normalise_kernel<T>, {count, s.n}, chunks::Chunked<T>{b.op, count, nullptr});
  return input(b.y);
}

}  // namespace inkmend::group_norm_ladder::packs
