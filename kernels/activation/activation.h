#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// The leaky ReLU has a slope of 0.2 at zero and below.
enum class Activation { Gelu, Relu, LeakyRelu };

// result = function(x + bias) or, given dy, its gradient. Layout: dense NHWC. The bias may be null.
// Bytes: x and any dy read, and the result written.
struct Activate {
  Activation function;
  DType type;
  Shape shape;
  const void* x;
  const float* bias;
  const void* dy;
  void* result;

  const char* name() const {
    if (function == Activation::Gelu) return dy ? "gelu_bwd" : "gelu";
    if (function == Activation::Relu) return dy ? "relu_bwd" : "relu";
    return dy ? "leaky_relu_bwd" : "leaky_relu";
  }
  Cost cost() const { return {(dy ? 3 : 2) * shape.size() * size_of(type) + (bias ? 4 * shape.c : 0)}; }
};
void run(Cpu& cpu, const Activate& op);
void run(Cuda& gpu, const Activate& op);

}  // namespace inkmend
