// The SSIM loss, under an 11×11 Gaussian window.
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

// Σ (1 − SSIM(x, y)) over the positions where the window fits, and their number, for AddLossTerm.
// Bytes: 8 read a pixel, and 12 written if there is a backward pass.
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

// dx (+)= slope·(F₀ + (x + y − 1)·F₁ + (x − y)·F₂), where F are the three maps of slopes, filtered.
// Bytes: 20 read a pixel, or 24 if it adds, and 4 written.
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
