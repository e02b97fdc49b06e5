// A Gaussian is a filter along rows, then one along columns: 22 taps in place of 121.
#pragma once
#include "bench/ladders/ssim/2_fused.cuh"

namespace inkmend::ssim_ladder::separable {

using naive::FiveMaps;
using naive::Pair;

// Stores each map's value `map_stride` after the last.
template <class Maps>
INK_FN void filter_row(const Pair& op, int i, float* to, int64_t map_stride) {
  Maps maps;
  INK_GPU_UNROLL for (int k = 0; k < kSsimWindow; ++k) maps.add(ssim::tap(k), op.x[i + k], op.y[i + k]);
  INK_UNROLL for (int m = 0; m < Maps::kCount; ++m) to[m * map_stride] = maps.means[m];
}

template <class Maps>
INK_FN Maps filter_column(const float* from, int row_stride, int64_t map_stride) {
  Maps maps;
  INK_GPU_UNROLL for (int m = 0; m < Maps::kCount; ++m) {
    INK_GPU_UNROLL for (int k = 0; k < kSsimWindow; ++k) maps.means[m] +=
        ssim::tap(k) * from[m * map_stride + k * row_stride];
  }
  return maps;
}

__global__ void rows_kernel(const Pair op) {
  if (const int i = global_thread(); op.fits_across(i)) filter_row<FiveMaps>(op, i, op.maps + i, op.s.size());
}

__global__ void columns_kernel(const Pair op) {
  op.add_own_window([&](int i) { return filter_column<FiveMaps>(op.maps + i, op.s.w, op.s.size()); });
}

template <class>
void rung(Tape& t, const Var& x, const Tensor& y) {
  const Grid grid = naive::a_thread_a_window(x.shape());
  const Tensor sums = t.floats(grid.x, 2), rows = t.floats(x.shape().pixels(), 5);
  const Pair op{x.shape(), x.value.floats(), y.floats(), sums.floats(), rows.floats()};
  launch(t, "rows", op.cost(7, 5 * kSsimWindow), rows_kernel, grid, op);
  launch(t, "columns", op.cost(5, 5 * kSsimWindow), columns_kernel, grid, op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::ssim_ladder::separable
