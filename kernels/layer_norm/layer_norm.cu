#include "kernels/cuda/reduce.h"
#include "kernels/layer_norm/layer_norm_math.h"

namespace inkmend {
namespace {

template <class T>
using Pixel = layer_norm::Pixel<T, kLayerNormPacks, Team>;

constexpr int lanes_a_pixel(int channels) {
  int lanes = 1;
  while (lanes * kLayerNormPacks * kPack < channels) lanes *= 2;
  return lanes;
}

template <class T>
__global__ void __launch_bounds__(kThreads, 4) layer_norm_kernel(const LayerNormFwd op) {
  const Team team(lanes_a_pixel(op.in.channels));
  Pixel<T>(op.in, team, block_x() * (kThreads / team.size) + thread_index() / team.size, op.in.pixels).forward(op.y);
}

// Each thread keeps its sums for the weight and the bias in shared memory, since the pixel fills its registers. They
// lie as [2 × kLayerNormPacks, 2 halves of a pack, threads], so that a warp's accesses are contiguous.
struct alignas(16) HalfPack {
  float lanes[kPack / 2];
};
constexpr int kSumFloats = 2 * kLayerNormPacks * kThreads * kPack;

INK_FN void accumulate(int slot, const Pack& values) {
  INK_UNROLL for (int half = 0; half < 2; ++half) {
    HalfPack& stored = reinterpret_cast<HalfPack*>(shared_floats())[(2 * slot + half) * kThreads + thread_index()];
    HalfPack sum = stored;
    INK_UNROLL for (int i = 0; i < kPack / 2; ++i) sum.lanes[i] += values[half * kPack / 2 + i];
    stored = sum;
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads, 2) layer_norm_backward_kernel(const LayerNormBwd op) {
  auto* sums = reinterpret_cast<HalfPack*>(shared_floats());
  for (int i = thread_index(); i < kSumFloats / 4; i += kThreads) sums[i] = {};
  const Team team(lanes_a_pixel(op.in.channels));
  const Range pixels = part_of(op.in.pixels, op.daffine.rows, block_x());
  for (int first = pixels.begin; first < pixels.end; first += kThreads / team.size) {
    Pixel<T>(op.in, team, first + thread_index() / team.size, pixels.end)
        .backward(op, [](int k, const Pack& dweight, const Pack& dbias) {
          accumulate(k, dweight);
          accumulate(kLayerNormPacks + k, dbias);
        });
  }
  __syncthreads();
  for (int i = thread_index(); i < 2 * op.in.channels; i += kThreads) {
    const int channel = i % op.in.channels, pack = channel / kPack;
    const int slot = i / op.in.channels * kLayerNormPacks + pack / team.size;
    const HalfPack* threads = sums + (2 * slot + channel / 4 % 2) * kThreads;
    float sum = 0;
    for (int thread = pack % team.size; thread < kThreads; thread += team.size)
      sum += threads[thread].lanes[channel % 4];
    op.daffine.sums[block_x() * 2 * op.in.channels + i] = sum;
  }
}

}  // namespace

void run(Cuda& gpu, const LayerNormFwd& op) {
  const int blocks = divide_up(op.in.pixels, kThreads / lanes_a_pixel(op.in.channels));
  with_type(op.in.type, [&]<class T>(T) { launch(gpu, layer_norm_kernel<T>, {.x = blocks}, op); });
}

void run(Cuda& gpu, const LayerNormBwd& op) {
  with_type(op.in.type, [&]<class T>(T) {
    launch(gpu, layer_norm_backward_kernel<T>, {.x = op.daffine.rows, .shared_floats = kSumFloats}, op);
  });
}

}  // namespace inkmend
