// Depthwise convolutions, zero-padded, alone and inside the gated feed-forward. Parallel branches are merged into one
// filter as the weights are loaded. Layout: dense NHWC; `weights` is [weight_rows(stencil), channels], float32.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

enum class Stencil {
  Square,  // 3×3
  Cross,   // 1×5 + 5×1, as nine taps
  Tall,    // 5×3 + 3×3 + identity, as fifteen
  Simple,  // 3×3, and a bias as the last row of weights; its gate has no GELU
};

constexpr int weight_rows(Stencil stencil) {
  return stencil == Stencil::Square ? 9 : stencil == Stencil::Tall ? 24 : 10;
}
constexpr int bias_rows(Stencil stencil) { return stencil == Stencil::Simple ? 1 : 0; }
constexpr int tap_count(Stencil stencil) { return stencil == Stencil::Tall ? 15 : 9; }

// For the gate, channels alternate between its two halves: a₀ b₀ a₁ b₁ … Their number is a multiple of 16.
enum class DepthwisePass {
  Filter,        // y = filter(x); sums = Σ y² over the pixels, which are the squared norms of q and k
  Gate,          // (a, b) = filter(x); y = gelu(a)·b
  GateGradient,  // `centre` is the gate's dy; y = the gradient of x; sums = that of the weights
  Gradient,      // x is the gradient of filter(centre); y = the gradient of `centre`; sums = that of the weights
};

// Of [channels] each, that a chunk writes to `sums`.
constexpr int sum_rows(DepthwisePass pass, Stencil stencil) {
  return pass == DepthwisePass::Gate ? 0 : pass == DepthwisePass::Filter ? 1 : weight_rows(stencil);
}

constexpr int kStencilTile = 16;      // pixels across
constexpr int kStencilChannels = 32;  // of a tile

// Bytes, in sizes of x: 2 for the filter, 1.5 for the gate, 2.5 for its gradient and 3 for the filter's.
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
    constexpr int kHalfTensors[] = {4, 3, 5, 6}, kFilters[] = {1, 1, 3, 2};
    const int which = static_cast<int>(pass);
    const int64_t rows = weight_rows(stencil) + int64_t{shape.n} * chunks * sum_rows(pass, stencil);
    return {kHalfTensors[which] * shape.size() * size_of(type) / 2 + 4 * rows * shape.c,
            2 * kFilters[which] * tap_count(stencil) * shape.size()};
  }
};
void run(Cpu& cpu, const Depthwise& op);
void run(Cuda& gpu, const Depthwise& op);

}  // namespace inkmend
