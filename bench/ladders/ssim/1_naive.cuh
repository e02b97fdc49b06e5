// The textbook's steps, a kernel each: three products, five 11×11 filters, and the formula. A window is known by its
// top left pixel.
#pragma once
#include "bench/ladders/kit.h"
#include "kernels/ssim/ssim_math.h"

namespace inkmend::ssim_ladder::naive {

constexpr float kC1 = 1e-4F, kC2 = 9e-4F;

// What is filtered, and what is made of the filtered values.
struct FiveMaps {
  static constexpr int kCount = 5;
  float means[kCount] = {};

  INK_FN void add(float weight, float x, float y) {
    const float maps[kCount] = {x, y, x * x, y * y, x * y};
    INK_UNROLL for (int m = 0; m < kCount; ++m) means[m] += weight * maps[m];
  }
  INK_FN float dissimilarity() const {
    const float product = means[0] * means[1], squares = means[0] * means[0] + means[1] * means[1];
    return 1 - (2 * product + kC1) * (2 * (means[4] - product) + kC2) /
                   ((squares + kC1) * (means[2] + means[3] - squares + kC2));
  }
};

struct Pair {
  Shape s;
  const float *x, *y;
  float* sums;            // rows of (Σ dissimilarity, windows), which Tape::add_loss adds up
  float* maps = nullptr;  // five of the planes' shape

  Cost cost(int images, int multiply_adds) const { return {4 * images * s.size(), 2 * multiply_adds * s.size()}; }
  constexpr float* map(int m) const { return maps + m * s.size(); }
  INK_FN bool fits_across(int i) const { return i < s.size() && i % s.w + kSsimWindow <= s.w; }
  INK_FN bool fits(int i) const { return fits_across(i) && i / s.w % s.h + kSsimWindow <= s.h; }

  // Every thread of a block must call it. `means_at` is asked only where the window fits.
  template <class Means>
  INK_FN void add_own_window(const Means& means_at) const {
    const int i = global_thread();
    write_loss_row(fits(i) ? means_at(i).dissimilarity() : 0, fits(i) ? 1 : 0, shared_floats(), sums + 2 * block_x());
  }
};

inline Grid a_thread_a_window(const Shape& s) { return a_thread_each(s.size(), 2 * kWarps); }

// Calls visit(weight, the pixel's distance from the window's first).
template <class Visit>
INK_FN void each_tap(const Shape& s, const Visit& visit) {
  INK_GPU_UNROLL for (int down = 0; down < kSsimWindow; ++down) {
    INK_GPU_UNROLL for (int across = 0; across < kSsimWindow; ++across)
        visit(ssim::tap(down) * ssim::tap(across), down * s.w + across);
  }
}

__global__ void products_kernel(const Pair op) {
  const int i = global_thread();
  if (i >= op.s.size()) return;
  const float x = op.x[i], y = op.y[i];
  op.map(2)[i] = x * x, op.map(3)[i] = y * y, op.map(4)[i] = x * y;
}

// From x to the first of `maps`.
__global__ void filter_kernel(const Pair op) {
  const int i = global_thread();
  if (!op.fits(i)) return;
  float mean = 0;
  each_tap(op.s, [&](float weight, int distance) { mean += weight * op.x[i + distance]; });
  op.maps[i] = mean;
}

__global__ void formula_kernel(const Pair op) {
  op.add_own_window([&](int i) {
    return FiveMaps{{op.map(0)[i], op.map(1)[i], op.map(2)[i], op.map(3)[i], op.map(4)[i]}};
  });
}

template <class>
void rung(Tape& t, const Var& x, const Tensor& y) {
  const Shape s = x.shape();
  const Grid grid = a_thread_a_window(s);
  const Tensor sums = t.floats(grid.x, 2), products = t.floats(s.pixels(), 5), means = t.floats(s.pixels(), 5);
  const Pair raw{s, x.value.floats(), y.floats(), nullptr, products.floats()},
      filtered{s, nullptr, nullptr, sums.floats(), means.floats()};
  launch(t, "products", raw.cost(5, 0), products_kernel, grid, raw);
  for (int m = 0; m < FiveMaps::kCount; ++m) {
    const Pair one{s, m == 0 ? raw.x : m == 1 ? raw.y : raw.map(m), nullptr, nullptr, filtered.map(m)};
    launch(t, "filter", one.cost(2, kSsimWindow * kSsimWindow), filter_kernel, grid, one);
  }
  launch(t, "formula", filtered.cost(5, 0), formula_kernel, grid, filtered);
  t.add_loss(sums, 1);
}

}  // namespace inkmend::ssim_ladder::naive
