// Moves channel 4c + 2·dy + dx of a coarse pixel to channel c of the fine pixel (2y + dy, 2x + dx), or back: PyTorch's
// order. Either side may be a slice of a wider tensor. Channels that the other side lacks count as zero.
// Bytes: one side read, and the other written.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

struct ShuffleSides {
  DType type;
  Shape coarse_shape;
  int fine_channels;
  Strided coarse, fine;

  // With `rows` of one float for each fine channel.
  Cost cost(int rows) const {
    return {size_of(type) * (coarse_shape.c + 4 * fine_channels) * coarse_shape.pixels() + 4 * rows * fine_channels};
  }
};

// fine = shuffle(coarse) (+ bias).
struct PixelShuffle {
  static const char* name() { return "pixel_shuffle"; }
  ShuffleSides sides;
  const float* bias = nullptr;

  Cost cost() const { return sides.cost(bias ? 1 : 0); }
};
void run(Cpu& cpu, const PixelShuffle& op);
void run(Cuda& gpu, const PixelShuffle& op);

// coarse = unshuffle(fine), in `channel_sums.rows` chunks. The sums of the fine channels, if wanted, are the bias's
// gradient.
struct PixelUnshuffle {
  static const char* name() { return "pixel_unshuffle"; }
  ShuffleSides sides;
  Partials channel_sums;

  Cost cost() const { return sides.cost(channel_sums.sums ? channel_sums.rows : 0); }
};
void run(Cpu& cpu, const PixelUnshuffle& op);
void run(Cuda& gpu, const PixelUnshuffle& op);

}  // namespace inkmend
