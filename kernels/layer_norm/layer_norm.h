// LayerNorm over the channels of each pixel, in one pass each way. Backward computes the statistics again.
// Layout: dense NHWC; `affine` is [weight, bias] × channels.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// A warp holds a pixel in registers, three packs a lane.
constexpr int kLayerNormPacks = 3;
constexpr int kMaxLayerNormChannels = 32 * kLayerNormPacks * kPack;

struct LayerNormInput {
  DType type;
  int pixels, channels;
  const void* x;
  const float* affine;
  float epsilon;

  int64_t bytes() const { return size_of(type) * pixels * channels; }
  int64_t affine_bytes() const { return int64_t{8} * channels; }
};

// y = x̂·weight + bias, where x̂ = (x − mean) / √(variance + ε).
// Bytes: x read, and y written.
struct LayerNormFwd {
  static const char* name() { return "layer_norm"; }
  LayerNormInput in;
  void* y;

  Cost cost() const { return {2 * in.bytes() + in.affine_bytes()}; }
};
void run(Cpu& cpu, const LayerNormFwd& op);
void run(Cuda& gpu, const LayerNormFwd& op);

// With g = dy·weight: dx = (g − mean(g) − x̂·mean(g·x̂)) / √(variance + ε); dweight = Σ dy·x̂; dbias = Σ dy.
// Bytes: x, dy and any residual read, and dx written.
struct LayerNormBwd {
  static const char* name() { return "layer_norm_bwd"; }
  LayerNormInput in;
  const void* dy;
  Strided residual;  // the gradient that x already has, if any, which is added to dx
  void* dx;
  Partials daffine;

  Cost cost() const { return {(residual.data ? 4 : 3) * in.bytes() + (1 + daffine.rows) * in.affine_bytes()}; }
};
void run(Cpu& cpu, const LayerNormBwd& op);
void run(Cuda& gpu, const LayerNormBwd& op);

}  // namespace inkmend
