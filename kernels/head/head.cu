#include "kernels/cuda/reduce.h"
#include "kernels/head/head_math.h"

namespace inkmend {
namespace {

constexpr int kPixelsInFlight = 4;

// Neighbouring lanes share a pixel, so that a warp reads contiguous memory.
constexpr int lanes_a_pixel(int channels) {
  const int packs = channels / kPack, lowest_bit = packs & -packs;
  return lowest_bit < kWarp ? lowest_bit : kWarp;
}

template <class T>
__global__ void __launch_bounds__(kThreads) head_kernel(const HeadFwd op) {
  const int lanes = lanes_a_pixel(op.shape.c), rows = kThreads / lanes, lane = thread_index() % lanes;
  const int first = block_x() * rows * kPixelsInFlight + thread_index() / lanes, last = op.shape.pixels() - 1;
  float dots[kPixelsInFlight] = {};
  for (int channel = lane * kPack; channel < op.shape.c; channel += lanes * kPack) {
    const Pack weights = load(op.weights + channel);
    INK_UNROLL for (int k = 0; k < kPixelsInFlight; ++k) {
      dots[k] += total(weights * head::input<T>(op, min(first + k * rows, last), channel));
    }
  }
  INK_UNROLL for (int k = 0; k < kPixelsInFlight; ++k) {
    const float dot = warp_sum(dots[k], lanes);
    if (lane == 0 && first + k * rows <= last) head::finish(op, first + k * rows, dot);
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads) head_backward_kernel(const HeadBwd op) {
  const Shape& s = op.forward.shape;
  const Columns at(s.c);
  const Range pixels = part_of(s.pixels(), op.dweights.rows, block_x());
  const Pack weights = load(op.forward.weights + at.channel);
  Pack sums[2] = {};
  for (int first = pixels.begin + at.row; at.active() && first < pixels.end; first += kPixelsInFlight * at.rows) {
    Pack x[kPixelsInFlight];
    float g[kPixelsInFlight];
    INK_UNROLL for (int k = 0; k < kPixelsInFlight; ++k) {
      const int pixel = min(first + k * at.rows, pixels.end - 1);
      x[k] = head::input<T>(op.forward, pixel, at.channel);
      g[k] = head::gradient(op, pixel);
    }
    INK_UNROLL for (int k = 0; k < kPixelsInFlight; ++k) {
      if (first + k * at.rows >= pixels.end) break;
      head::write_dx<T>(op, first + k * at.rows, at.channel, g[k] * weights);
      sums[0] += g[k] * x[k];
      sums[1][0] += g[k];
    }
  }
  // The bias's pack follows the weights in the sums too.
  at.add_rows(sums, shared_floats());
  copy_by_block(op.dweights.sums + block_x() * (s.c + kPack), shared_floats(), s.c + kPack);
}

}  // namespace

void run(Cuda& gpu, const HeadFwd& op) {
  const int blocks = divide_up(op.shape.pixels(), kThreads / lanes_a_pixel(op.shape.c) * kPixelsInFlight);
  with_type(op.type, [&]<class T>(T) { launch(gpu, head_kernel<T>, {.x = blocks}, op); });
}

void run(Cuda& gpu, const HeadBwd& op) {
  with_type(op.forward.type, [&]<class T>(T) {
    launch(gpu, head_backward_kernel<T>, {.x = op.dweights.rows, .shared_floats = Columns::shared_floats_for(2)}, op);
  });
}

}  // namespace inkmend
