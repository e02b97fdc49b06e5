#include "autograd/linear_ops.h"

#include "autograd/channel_sums.h"
#include "autograd/demands.h"
#include "kernels/conv/conv.h"
#include "kernels/gemm/gemm.h"
#include "kernels/scaling/scaling.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

Matrix matrix(const Tensor& x, bool transposed = false) { return {x.data, x.stride, transposed}; }

void check_window(const Demands& demand, int size, int stride) {
  demand.that(stride >= 1 && size >= stride && (size - stride) % 2 == 0,
              "a size of {} at a stride of {} cannot be padded evenly; size − stride must be 0, 2, 4 …", size, stride);
}

// `shape.pass` is what computes y from x. The opposite pass gives x's gradient.
Var convolve(Tape& t, const Var& x, Weight weight, const ConvShape& shape) {
  const bool transposed = shape.pass == ConvPass::InputGradient;
  const auto run = [=, &t](ConvPass pass, const Tensor& like_x, void* w, const Tensor& like_y) {
    Conv op{shape, like_x.dense(), w, like_y.dense()};
    op.shape.pass = pass;
    if (transposed) std::swap(op.x, op.y);
    t.run(op);
  };
  const Tensor y = t.make(transposed ? shape.input : shape.output());
  run(shape.pass, x.value, t.operand(weight), y);
  return t.result(y, [=, &t](const Tensor& dy) {
    if (t.learns(weight)) t.recorder().aside([&] { run(ConvPass::WeightGradient, x.value, t.gradient(weight), dy); });
    if (!x.gradient) return;
    const Tensor dx = t.make(x.shape());
    run(transposed ? ConvPass::Forward : ConvPass::InputGradient, dx, t.operand(weight), dy);
    t.add_gradient(x.gradient, dx);
  });
}

// Returns the map's outputs.
int check_map(const Demands& demand, const Var& x, const Affine& map, const Var& residual) {
  demand.activation("x", x.value);
  const int outputs = demand.matrix(map.matrix, 1, x.shape().c);
  demand.bias_if_any(map.bias, outputs);
  if (residual.value) demand.activation("the residual", residual.value, x.shape().with_channels(outputs));
  return outputs;
}

struct Operands {
  int outputs;
  void *matrix, *bias;
};

// matrix·x (+ bias) (+ residual). `learn` writes the weights' gradients, on the side lane.
Var multiply(Tape& t, const Var& x, const Operands& map, const Var& residual, const Tape::Backward& learn) {
  const DType type = t.precision();
  const int pixels = x.shape().pixels(), inputs = x.shape().c;
  const Tensor y = t.make(x.shape().with_channels(map.outputs));
  t.run(Gemm{type,
             type,
             pixels,
             map.outputs,
             inputs,
             matrix(x.value),
             {map.matrix, inputs, true},
             matrix(y),
             residual.value.dense(),
             1,
             map.bias});
  return t.result(y, [=, &t, residual_slot = residual.gradient](const Tensor& dy) {
    t.add_gradient(residual_slot, dy);
    t.recorder().aside([&] { learn(dy); });
    const Tensor dx = t.make(x.shape());
    t.run(Gemm{type, type, pixels, inputs, map.outputs, matrix(dy), {map.matrix, inputs}, matrix(dx)});
    t.add_gradient(x.gradient, dx);
  });
}

void write_gradients(Tape& t, const Tensor& x, const Tensor& dy, float* dmatrix, float* dbias) {
  const int inputs = x.shape.c, outputs = dy.shape.c;
  t.run(Gemm{x.type, DType::F32, outputs, inputs, x.shape.pixels(), matrix(dy, true), matrix(x), {dmatrix, inputs}});
  if (!dbias) return;
  const Tensor sums = channel_sums(t, dy);
  t.run(SumRows{{sums.floats(), sums.shape.pixels()}, outputs, dbias});
}

}  // namespace

Var conv(Tape& t, const Var& x, Weight weight, int size, int stride) {
  const Demands demand(t, "conv");
  demand.activation("x", x.value);
  check_window(demand, size, stride);
  demand.shrinks(x.shape(), stride);
  const int outputs = demand.matrix(weight, size * size, x.shape().c);
  return convolve(t, x, weight, {ConvPass::Forward, x.value.type, x.shape(), outputs, size, stride});
}

Var transposed_conv(Tape& t, const Var& x, Weight weight, int size, int stride) {
  const Demands demand(t, "transposed_conv");
  demand.activation("x", x.value);
  check_window(demand, size, stride);
  const int taps = size * size;
  const Shape s = x.shape(), fine{s.n, s.h * stride, s.w * stride, weight.count / (taps * s.c)};
  demand.that(fine.c % kPack == 0 && weight.is_matrix(s.c, taps * fine.c),
              "its weight was not declared for {} taps of {} channels, which conv_weight calls its outputs", taps, s.c);
  return convolve(t, x, weight, {ConvPass::InputGradient, x.value.type, fine, s.c, size, stride});
}

Var linear(Tape& t, const Var& x, Weight weight, const Var& residual) {
  return linear(t, x, Affine{weight, {}}, residual);
}

Var linear(Tape& t, const Var& x, const Affine& map, const Var& residual) {
  const int outputs = check_map(Demands(t, "linear"), x, map, residual);
  const Operands operands{outputs, t.operand(map.matrix), t.operand(map.bias)};
  return multiply(t, x, operands, residual, [&t, map, in = x.value](const Tensor& dy) {
    write_gradients(t, in, dy, t.gradient(map.matrix), map.bias.count > 0 ? t.gradient(map.bias) : nullptr);
  });
}

Var scaled_linear(Tape& t, const Var& x, const Affine& map, Weight scale, const Var& residual) {
  const Demands demand(t, "scaled_linear");
  const int outputs = check_map(demand, x, map, residual);
  demand.weights("the bias", map.bias, outputs);
  demand.weights("the scale", scale, outputs);
  const ScaledMap scaled{outputs, x.shape().c, t.values(map.matrix), t.values(map.bias), t.values(scale)};
  const Tensor folded = t.make({1, 1, scaled.outputs, scaled.inputs}), bias = t.make({1, 1, 1, scaled.outputs});
  t.run(FoldScale{scaled, folded.type, folded.data, bias.data});
  const Operands operands{scaled.outputs, folded.data, bias.data};
  return multiply(t, x, operands, residual, [=, &t, in = x.value, kept = folded](const Tensor& dy) {
    const FoldScaleBwd unfold{scaled, t.gradient(map.matrix), t.gradient(map.bias), t.gradient(scale)};
    write_gradients(t, in, dy, unfold.dmatrix, unfold.dbias);
    t.run(unfold);
  });
}

}  // namespace inkmend
