// Depthwise convolutions, zero-padded, alone and inside the gated feed-forward. Parallel branches are merged into one
// filter as the weights are loaded. Layout: dense NHWC; `weights` is [weight_rows(stencil), channels], float32.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

enum class Stencil {
  Square,  // 3×3
  Cross,   // 1×5 + 5×1, as nine taps
  Tall,    // 5×3 + 3×3 + identity, as fifteen
};

constexpr int weight_rows(Stencil stencil) {
  return stencil == Stencil::Square ? 9 : stencil == Stencil::Cross ? 10 : 24;
}
constexpr int tap_count(Stencil stencil) { return stencil == Stencil::Tall ? 15 : 9; }

// For the gate, channels alternate between its two halves: a₀ b₀ a₁ b₁ … Their number is a multiple of 16.
enum class DepthwisePass {
  Filter,        // y = filter(x); sums = Σ y² over the pixels, which are the squared norms of q and k
  Gate,          // (a, b) = filter(x); y = gelu(a)·b
  GateGradient,  // `centre` is the gate's dy; y = the gradient of (a, b), which are computed again
  Gradient,      // x is the gradient of filter(centre); y = the gradient of `centre`; sums = that of the weights
};

constexpr int kStencilTile = 16;      // pixels across
constexpr int kStencilChannels = 32;  // of a tile

struct Depthwise {
  DepthwisePass pass;
  Stencil stencil;
  DType type;
  Shape shape;
  const void *x, *centre;
  const float* weights;
  void* y;
  int chunks;   // of each image
  float* sums;  // a row for each chunk

  const char* name() const {
    constexpr const char* kNames[] = {"depthwise", "gate", "gate_bwd", "depthwise_bwd"};
    return kNames[static_cast<int>(pass)];
  }
  Cost cost() const {
    constexpr int kHalfTensors[] = {4, 3, 5, 6};
    return {kHalfTensors[static_cast<int>(pass)] * shape.size() * size_of(type) / 2,
            (pass == DepthwisePass::Gradient ? 4 : 2) * tap_count(stencil) * shape.size()};
  }
};
void run(Cpu& cpu, const Depthwise& op);
void run(Cuda& gpu, const Depthwise& op);

}  // namespace inkmend
