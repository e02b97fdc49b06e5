// One kernel: a tap loads x and y once for all five maps, and no map is stored.
#pragma once
#include "bench/ladders/ssim/1_naive.cuh"

namespace inkmend::ssim_ladder::fused {

using naive::FiveMaps;
using naive::Pair;

__global__ void ssim_kernel(const Pair op) {
  op.add_own_window([&](int i) {
    FiveMaps maps;
    naive::each_tap(op.s,
                    [&](float weight, int distance) { maps.add(weight, op.x[i + distance], op.y[i + distance]); });
    return maps;
  });
}

template <class>
void rung(Tape& t, const Var& x, const Tensor& y) {
  const Grid grid = naive::a_thread_a_window(x.shape());
  const Tensor sums = t.floats(grid.x, 2);
  const Pair op{x.shape(), x.value.floats(), y.floats(), sums.floats()};
  launch(t, "ssim", op.cost(2, 5 * kSsimWindow * kSsimWindow), ssim_kernel, grid, op);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::ssim_ladder::fused
