#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// result = gelu(x + bias) or, given dy, its gradient. Layout: dense NHWC. The bias may be null.
struct BiasGelu {
  DType type;
  Shape shape;
  const void* x;
  const float* bias;
  const void* dy;
  void* result;

  const char* name() const { return dy ? "gelu_bwd" : "gelu"; }
  Cost cost() const { return {(dy ? 3 : 2) * shape.size() * size_of(type) + (bias ? 4 * shape.c : 0)}; }
};
void run(Cpu& cpu, const BiasGelu& op);
void run(Cuda& gpu, const BiasGelu& op);

}  // namespace inkmend
