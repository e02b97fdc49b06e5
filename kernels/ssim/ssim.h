// Σ (1 − SSIM(x, y)) over the positions where the 11×11 Gaussian window fits, and their number, for AddLossTerm.
// Layout: float32 planes. Each direction filters a few maps, along rows and then columns, one tile at a time.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

constexpr int kSsimWindow = 11;
constexpr int kSsimTile = 32;

struct SsimInput {
  Shape shape;  // {planes, h, w, 1}
  const float *x, *y;
  float* slopes;  // three maps of that shape, from forward to backward; null if there is no backward

  constexpr int tiles() const { return shape.n * divide_up(shape.h, kSsimTile) * divide_up(shape.w, kSsimTile); }
};

struct SsimFwd {
  static const char* name() { return "ssim"; }
  SsimInput in;
  float* sums;  // [tiles, 2]

  Cost cost() const {
    return {(in.slopes ? 20 : 8) * in.shape.size() + 8 * in.tiles(), in.shape.size() * 4 * 4 * kSsimWindow};
  }
};
void run(Cpu& cpu, const SsimFwd& op);
void run(Cuda& gpu, const SsimFwd& op);

struct SsimBwd {
  static const char* name() { return "ssim_bwd"; }
  SsimInput in;
  const float* slope;
  ImageGradient dx;

  Cost cost() const { return {(dx.add ? 28 : 24) * in.shape.size() + 4, in.shape.size() * 3 * 4 * kSsimWindow}; }
};
void run(Cpu& cpu, const SsimBwd& op);
void run(Cuda& gpu, const SsimBwd& op);

}  // namespace inkmend
