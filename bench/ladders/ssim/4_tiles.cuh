// A block takes a tile of windows, and keeps the filtered rows in shared memory.
#pragma once
#include "bench/ladders/ssim/3_separable.cuh"

namespace inkmend::ssim_ladder::tiles {

using naive::FiveMaps;
using naive::Pair;

constexpr int kSide = 32, kRows = kSide + kSsimWindow - 1, kMapFloats = kRows * kSide;

constexpr int tiles_along(int length) { return divide_up(length - kSsimWindow + 1, kSide); }

template <class Maps>
__global__ void ssim_kernel(const Pair op) {
  const Shape& s = op.s;
  const int across = tiles_along(s.w), down = tiles_along(s.h), plane = block_x() / (across * down);
  const int top = block_x() / across % down * kSide, left = block_x() % across * kSide;
  const auto within = [&](int item, int height) {
    return top + item / kSide + height <= s.h && left + item % kSide + kSsimWindow <= s.w;
  };
  float* tile = shared_floats();

  for (int item = thread_index(); item < kMapFloats; item += kThreads) {
    const int pixel = (plane * s.h + top + item / kSide) * s.w + left + item % kSide;
    if (within(item, 1)) separable::filter_row<Maps>(op, pixel, tile + item, kMapFloats);
  }
  __syncthreads();
  float dissimilarity = 0, windows = 0;
  for (int item = thread_index(); item < kSide * kSide; item += kThreads) {
    if (!within(item, kSsimWindow)) continue;
    dissimilarity += separable::filter_column<Maps>(tile + item, kSide, kMapFloats).dissimilarity();
    ++windows;
  }
  write_loss_row(dissimilarity, windows, tile + Maps::kCount * kMapFloats, op.sums + 2 * block_x());
}

template <class Maps>
void by_tiles(Tape& t, const Var& x, const Tensor& y) {
  const Shape s = x.shape();
  const Grid grid{.x = s.n * tiles_along(s.h) * tiles_along(s.w),
                  .shared_floats = Maps::kCount * kMapFloats + 2 * kWarps};
  const Tensor sums = t.floats(grid.x, 2);
  const Pair op{s, x.value.floats(), y.floats(), sums.floats()};
  launch(t, "ssim", op.cost(2, 2 * Maps::kCount * kSsimWindow), ssim_kernel<Maps>, grid, op);
  t.add_loss(sums, 1);
}

template <class>
void rung(Tape& t, const Var& x, const Tensor& y) {
  by_tiles<FiveMaps>(t, x, y);
}

}  // namespace inkmend::ssim_ladder::tiles
