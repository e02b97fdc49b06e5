#pragma once
#include <vector>

#include "kernels/core/op.h"

namespace inkmend {

enum class ConvPass { Forward, InputGradient, WeightGradient };

// A dense convolution of odd size and stride 1, zero-padded to keep the size.
struct ConvShape {
  ConvPass pass;
  DType type;
  Shape input;
  int outputs, size;

  int64_t weights() const { return int64_t{outputs} * size * size * input.c; }
  std::vector<int64_t> key() const {
    return {static_cast<int>(pass), static_cast<int>(type), input.n, input.h, input.w, input.c, outputs, size};
  }
};

// Each pass computes one of x, w and y from the other two, where a computed or consumed y or x may be a gradient.
// Layout: x and y are dense NHWC; w is [outputs, size, size, inputs]. All have `shape.type`, except that the weight
// gradient is float32.
struct Conv {
  ConvShape shape;
  void *x, *w, *y;

  const char* name() const {
    return shape.pass == ConvPass::Forward ? "conv" : shape.pass == ConvPass::InputGradient ? "conv_dx" : "conv_dw";
  }
  Cost cost() const {
    const int64_t pixels = shape.input.pixels();
    // cuDNN writes a bf16 gradient, which is then read and widened.
    const int64_t a_weight =
        shape.pass == ConvPass::WeightGradient && shape.type == DType::BF16 ? 8 : size_of(shape.type);
    return {pixels * (shape.input.c + shape.outputs) * size_of(shape.type) + shape.weights() * a_weight,
            2 * pixels * shape.weights()};
  }
};
void run(Cpu& cpu, const Conv& op);
void run(Cuda& gpu, const Conv& op);

}  // namespace inkmend
