// A 1×1 convolution to one channel, and its sigmoid.
// Layout: x and dx are dense NHWC; y and dy are one float32 a pixel; `weights` is w, then b in a pack of its own.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// y = sigmoid(w·x + b).
// Bytes: x read, and y written.
struct HeadFwd {
  static const char* name() { return "head"; }
  DType type;
  Shape shape;
  const void* x;
  const float* weights;
  float* y;

  int64_t weights_bytes() const { return int64_t{4} * (shape.c + kPack); }
  Cost cost() const { return {(shape.c * size_of(type) + 4) * shape.pixels() + weights_bytes()}; }
};
void run(Cpu& cpu, const HeadFwd& op);
void run(Cuda& gpu, const HeadFwd& op);

// With g = dy·y·(1 − y): dx = g·w, dw = Σ g·x and db = Σ g.
// Bytes: x, y and dy read, and dx written.
struct HeadBwd {
  static const char* name() { return "head_bwd"; }
  HeadFwd forward;
  const float* dy;
  void* dx;
  Partials dweights;

  Cost cost() const { return {2 * forward.cost().bytes + (dweights.rows - 1) * forward.weights_bytes()}; }
};
void run(Cpu& cpu, const HeadBwd& op);
void run(Cuda& gpu, const HeadBwd& op);

}  // namespace inkmend
