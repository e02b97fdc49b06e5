// A block takes one tile.
#include "kernels/cuda/reduce.h"
#include "kernels/ssim/ssim_math.h"

namespace inkmend {
namespace {

using namespace ssim;
static_assert(kRowItems <= kThreads);

template <class Pass>
INK_FN void filter_tile(Pass& pass, const Shape& s) {
  const Place corner = tile_corner(s, block_x());
  if (thread_index() < kRowItems) filter_row(pass, corner, thread_index(), shared_floats());
  __syncthreads();
  if (thread_index() < kColumnItems) filter_column(pass, s, corner, thread_index(), shared_floats());
}

__global__ void __launch_bounds__(kThreads) ssim_kernel(const SsimFwd op) {
  Forward pass{op.in};
  filter_tile(pass, op.in.shape);
  write_loss_row(pass.dissimilarity, pass.positions, shared_floats() + kTileFloats<Forward>, op.sums + 2 * block_x());
}

__global__ void __launch_bounds__(kThreads) ssim_backward_kernel(const SsimBwd op) {
  Backward pass{op};
  filter_tile(pass, op.in.shape);
}

}  // namespace

void run(Cuda& gpu, const SsimFwd& op) {
  launch(gpu, ssim_kernel, {.x = op.in.tiles(), .shared_floats = kTileFloats<Forward> + 2 * kWarps}, op);
}

void run(Cuda& gpu, const SsimBwd& op) {
  launch(gpu, ssim_backward_kernel, {.x = op.in.tiles(), .shared_floats = kTileFloats<Backward>}, op);
}

}  // namespace inkmend
