// The unit of work is four packs of a coarse pixel, which transpose in registers into one pack of four fine pixels.
#pragma once
#include "kernels/core/pack.h"
#include "kernels/pixel_shuffle/pixel_shuffle.h"

namespace inkmend {

INK_FN int fine_pixel(const Shape& coarse, int pixel, int k) {
  return 2 * pixel + (pixel / coarse.w + k / 2) * 2 * coarse.w + k % 2;
}

template <class T>
struct ShufflePacks {
  PixelShuffle op;

  int count() const { return op.sides.coarse_shape.pixels() * (op.sides.fine_channels / kPack); }
  INK_FN void operator()(int i) const {
    const ShuffleSides& s = op.sides;
    const int packs = s.fine_channels / kPack, pixel = i / packs, channel = i % packs * kPack;
    Pack coarse[4] = {};
    INK_UNROLL for (int k = 0; k < 4; ++k) {
      if (4 * channel + k * kPack < s.coarse_shape.c) coarse[k] = load(s.coarse.at<T>(pixel, 4 * channel + k * kPack));
    }
    const Pack bias = op.bias ? load(op.bias + channel) : Pack{};
    INK_UNROLL for (int k = 0; k < 4; ++k) {
      const Pack fine{coarse[0][k], coarse[0][4 + k], coarse[1][k], coarse[1][4 + k],
                      coarse[2][k], coarse[2][4 + k], coarse[3][k], coarse[3][4 + k]};
      store(s.fine.at<T>(fine_pixel(s.coarse_shape, pixel, k), channel), fine + bias);
    }
  }
};

// Returns the sum of the four fine packs.
template <class T>
INK_FN Pack unshuffle_packs(const ShuffleSides& s, int pixel, int channel) {
  Pack fine[4];
  INK_UNROLL for (int k = 0; k < 4; ++k) fine[k] = load(s.fine.at<T>(fine_pixel(s.coarse_shape, pixel, k), channel));
  INK_UNROLL for (int k = 0; k < 4; ++k) {
    const Pack coarse{fine[0][2 * k],     fine[1][2 * k],     fine[2][2 * k],     fine[3][2 * k],
                      fine[0][2 * k + 1], fine[1][2 * k + 1], fine[2][2 * k + 1], fine[3][2 * k + 1]};
    if (4 * channel + k * kPack < s.coarse_shape.c) store(s.coarse.at<T>(pixel, 4 * channel + k * kPack), coarse);
  }
  return (fine[0] + fine[1]) + (fine[2] + fine[3]);
}

template <class Processor>
void run_each(Processor& processor, const PixelShuffle& op) {
  with_type(op.sides.type, [&]<class T>(T) {
    const ShufflePacks<T> body{op};
    for_each(processor, body.count(), body);
  });
}

}  // namespace inkmend
