#include "kernels/cuda/reduce.h"
#include "kernels/pixel_shuffle/pixel_shuffle_math.h"

namespace inkmend {
namespace {

template <class T>
__global__ void __launch_bounds__(kThreads) unshuffle_kernel(const PixelUnshuffle op) {
  const Columns at(op.sides.fine_channels);
  Pack sum[1] = {};
  at.forwards(part_of(op.sides.coarse_shape.pixels(), op.channel_sums.rows, block_x()),
              [&](int pixel) { sum[0] += unshuffle_packs<T>(op.sides, pixel, at.channel); });
  if (!op.channel_sums.sums) return;
  at.add_rows(sum, shared_floats());
  copy_by_block(op.channel_sums.sums + block_x() * at.channels, shared_floats(), at.channels);
}

}  // namespace

void run(Cuda& gpu, const PixelShuffle& op) { run_each(gpu, op); }

void run(Cuda& gpu, const PixelUnshuffle& op) {
  with_type(op.sides.type, [&]<class T>(T) {
    launch(gpu, unshuffle_kernel<T>, {.x = op.channel_sums.rows, .shared_floats = Columns::shared_floats_for(1)}, op);
  });
}

}  // namespace inkmend
