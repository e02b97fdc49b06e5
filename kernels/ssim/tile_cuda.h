// A block filters one tile.
#pragma once
#include "kernels/cuda/launch.h"
#include "kernels/ssim/ssim_math.h"

namespace inkmend::ssim {

template <class Pass>
INK_FN void filter_tile(Pass& pass, const Shape& s) {
  static_assert(kRowItems <= kThreads);
  const Place corner = tile_corner(s, block_x());
  if (thread_index() < kRowItems) filter_row(pass, corner, thread_index(), shared_floats());
  __syncthreads();
  if (thread_index() < kColumnItems) filter_column(pass, s, corner, thread_index(), shared_floats());
}

}  // namespace inkmend::ssim
