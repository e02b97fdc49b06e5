// Sums over a warp or a block, always in the same order.
#pragma once
#include "kernels/cuda/launch.h"

namespace inkmend {

constexpr int kWarps = kThreads / kWarp;

// Every lane gets the sum over its aligned group of `lanes` lanes, a power of two.
INK_FN float warp_sum(float value, int lanes = kWarp) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(0xFFFFFFFFU, value, distance);
  return value;
}

// Every thread gets the block's sum. `shared` is kWarps floats that nothing else in the kernel uses.
INK_FN float block_sum(float value, float* shared) {
  value = warp_sum(value);
  if (thread_index() % kWarp == 0) shared[thread_index() / kWarp] = value;
  __syncthreads();
  return total(load(shared));
}

// Writes the block's totals of a loss's numerator and denominator as one row for AddLossTerm.
INK_FN void write_loss_row(float numerator, float denominator, float* shared, float* row) {
  numerator = block_sum(numerator, shared);
  denominator = block_sum(denominator, shared + kWarps);
  if (thread_index() < 2) row[thread_index()] = thread_index() == 0 ? numerator : denominator;
}

// Lays a block over pixels of `channels` channels: a thread keeps one pack of channels, and so its coefficients and
// sums stay in registers while it walks down the rows. Threads that fill no whole row stay idle.
struct Columns {
  int channels, rows, channel, row;

  INK_FN explicit Columns(int channel_count)
      : channels(channel_count),
        rows(kThreads / (channels / kPack)),
        channel(thread_index() % (channels / kPack) * kPack),
        row(thread_index() / (channels / kPack)) {}

  INK_FN bool active() const { return row < rows; }

  template <class Visit>
  INK_FN void forwards(Range range, const Visit& visit) const {
    if (!active()) return;
    for (int item = range.begin + row; item < range.end; item += rows) visit(item);
  }

  // For a second pass, which then starts on what the first left in the L2 cache.
  template <class Visit>
  INK_FN void backwards(Range range, const Visit& visit) const {
    if (!active()) return;
    for (int item = range.end - 1 - row; item >= range.begin; item -= rows) visit(item);
  }

  static constexpr int shared_floats_for(int sums) { return sums * kThreads * kPack; }

  // Adds each of the threads' sums over the rows, into shared[sum × channels + channel], ready for all to read.
  template <int kSums>
  INK_FN void add_rows(const Pack (&sums)[kSums], float* shared) const {
    const int width = kSums * channels;
    if (active()) {
      INK_UNROLL for (int k = 0; k < kSums; ++k) store(shared + row * width + k * channels + channel, sums[k]);
    }
    __syncthreads();
    for (int column = thread_index(); column < width; column += kThreads) {
      float sum = 0;
      for (int r = 0; r < rows; ++r) sum += shared[r * width + column];
      shared[column] = sum;
    }
    __syncthreads();
  }
};

INK_FN void copy_by_block(float* to, const float* from, int count) {
  for (int i = thread_index(); i < count; i += kThreads) to[i] = from[i];
}

// Neighbouring lanes that share one item, such as a pixel or a row of a matrix. On a CPU, the team is one thread.
struct Team {
  int lane, size;

  INK_FN explicit Team(int lanes) : lane(thread_index() % lanes), size(lanes) {}
  INK_FN float sum(float value) const { return warp_sum(value, size); }
  INK_FN float largest(float value) const {
    for (int distance = size / 2; distance > 0; distance /= 2) {
      value = fmaxf(value, __shfl_xor_sync(0xFFFFFFFFU, value, distance));
    }
    return value;
  }
};

template <class Body>
__global__ void __launch_bounds__(kThreads, 1) for_each_team_kernel(const Each<Body> each) {
  const int i = block_x() * kWarps + thread_index() / kWarp;
  if (i < each.count) each.body(i, Team(kWarp));
}

// Calls body(i, team) with a warp for each i below count.
template <class Body>
void for_each_team(Cuda& gpu, int count, const Body& body) {
  launch(gpu, for_each_team_kernel<Body>, {.x = divide_up(count, kWarps)}, Each<Body>{body, count});
}

}  // namespace inkmend
