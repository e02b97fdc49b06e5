#include "kernels/cuda/reduce.h"
#include "kernels/form_loss/form_loss_math.h"
#include "kernels/ssim/tile_cuda.h"

namespace inkmend {
namespace {

using namespace form_loss;
using ssim::kTileFloats;

__global__ void __launch_bounds__(kThreads, 1) form_loss_kernel(const FormLossFwd op) {
  Forward pass{op.in};
  ssim::filter_tile(pass, op.in.pages.shape);
  pass.each_term([&](int term, float numerator, float denominator) {
    write_loss_row(numerator, denominator, shared_floats() + kTileFloats<Forward> + 2 * kWarps * term,
                   op.sums[term] + 2 * block_x());
  });
}

__global__ void __launch_bounds__(kThreads, 2) form_loss_backward_kernel(const FormLossBwd op) {
  Backward pass{op};
  ssim::filter_tile(pass, op.in.pages.shape);
}

}  // namespace

void run(Cuda& gpu, const FormLossFwd& op) {
  launch(gpu, form_loss_kernel,
         {.x = op.in.pages.tiles(), .shared_floats = kTileFloats<Forward> + 2 * kWarps * kFormTerms}, op);
}

void run(Cuda& gpu, const FormLossBwd& op) {
  launch(gpu, form_loss_backward_kernel, {.x = op.in.pages.tiles(), .shared_floats = kTileFloats<Backward>}, op);
}

}  // namespace inkmend
