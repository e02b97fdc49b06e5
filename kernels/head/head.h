// y = sigmoid(w·x + b): a 1×1 convolution to one channel.
// Layout: x and dx are dense NHWC; y and dy are float32, one value a pixel; `weights` is w, then b in a pack of its
// own.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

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
