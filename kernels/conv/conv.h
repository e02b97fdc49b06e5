#pragma once
#include <vector>

#include "kernels/core/op.h"

namespace inkmend {

enum class ConvPass { Forward, InputGradient, WeightGradient };

// A dense convolution whose result is `stride` times smaller along both sides, which are multiples of it. The zero
// padding is even, so size − stride is too. Its input gradient is also the transposed convolution.
struct ConvShape {
  ConvPass pass;
  DType type;
  Shape input;
  int outputs, size;
  int stride = 1;

  int padding() const { return (size - stride) / 2; }
  Shape output() const { return {input.n, input.h / stride, input.w / stride, outputs}; }
  int64_t weights() const { return int64_t{outputs} * size * size * input.c; }
  std::vector<int64_t> key() const {
    return {static_cast<int>(pass), static_cast<int>(type), input.n, input.h, input.w, input.c, outputs, size, stride};
  }
};

// Each pass computes one of x, w and y from the other two, where a computed or consumed y or x may be a gradient.
// Layout: x and y are dense NHWC; w is [outputs, size, size, inputs]. All have `shape.type`, except that the weight
// gradient is float32.
// Bytes: x, w and y once each.
struct Conv {
  ConvShape shape;
  void *x, *w, *y;

  const char* name() const {
    return shape.pass == ConvPass::Forward ? "conv" : shape.pass == ConvPass::InputGradient ? "conv_dx" : "conv_dw";
  }
  Cost cost() const {
    // cuDNN writes a bf16 gradient, which is then read and widened.
    const int64_t a_weight =
        shape.pass == ConvPass::WeightGradient && shape.type == DType::BF16 ? 8 : size_of(shape.type);
    return {(shape.input.size() + shape.output().size()) * size_of(shape.type) + shape.weights() * a_weight,
            2 * shape.weights() * shape.output().pixels()};
  }
};
void run(Cpu& cpu, const Conv& op);
void run(Cuda& gpu, const Conv& op);

}  // namespace inkmend
