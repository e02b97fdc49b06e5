#include "kernels/cuda/reduce.h"
#include "kernels/ssim/tile_cuda.h"

namespace inkmend {
namespace {

using namespace ssim;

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
