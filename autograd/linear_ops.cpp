#include "autograd/linear_ops.h"

#include "autograd/activation_ops.h"
#include "kernels/conv/conv.h"
#include "kernels/gemm/gemm.h"
#include "kernels/layout/layout.h"
#include "kernels/pixel_shuffle/pixel_shuffle.h"
#include "kernels/scaling/scaling.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

Matrix matrix(const Tensor& x, bool transposed = false) { return {x.data, x.stride, transposed}; }

ShuffleSides sides(const Tensor& coarse, const Tensor& fine) {
  return {coarse.type, coarse.shape, fine.shape.c, coarse.strided(), fine.strided()};
}

int unshuffle_chunks(Tape& t, const Tensor& fine) {
  return t.recorder().chunks(1, fine.shape.pixels() / 4, kMaxChannels / fine.shape.c, 4);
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
  const int outputs = weight.count / (size * size * x.shape().c);
  return convolve(t, x, weight, {ConvPass::Forward, x.value.type, x.shape(), outputs, size, stride});
}

Var transposed_conv(Tape& t, const Var& x, Weight weight, int size, int stride) {
  const Shape s = x.shape(), fine{s.n, s.h * stride, s.w * stride, weight.count / (size * size * s.c)};
  return convolve(t, x, weight, {ConvPass::InputGradient, x.value.type, fine, s.c, size, stride});
}

Var linear(Tape& t, const Var& x, Weight weight, const Var& residual) {
  return linear(t, x, Affine{weight, {}}, residual);
}

Var linear(Tape& t, const Var& x, const Affine& map, const Var& residual) {
  const Operands operands{map.matrix.count / x.shape().c, t.operand(map.matrix),
                          map.bias.count > 0 ? t.operand(map.bias) : nullptr};
  return multiply(t, x, operands, residual, [&t, map, in = x.value](const Tensor& dy) {
    write_gradients(t, in, dy, t.gradient(map.matrix), map.bias.count > 0 ? t.gradient(map.bias) : nullptr);
  });
}

Var scaled_linear(Tape& t, const Var& x, const Affine& map, Weight scale, const Var& residual) {
  const ScaledMap scaled{scale.count, x.shape().c, t.values(map.matrix), t.values(map.bias), t.values(scale)};
  const Tensor folded = t.make({1, 1, scaled.outputs, scaled.inputs}), bias = t.make({1, 1, 1, scaled.outputs});
  t.run(FoldScale{scaled, folded.type, folded.data, bias.data});
  const Operands operands{scaled.outputs, folded.data, bias.data};
  return multiply(t, x, operands, residual, [=, &t, in = x.value, kept = folded](const Tensor& dy) {
    const FoldScaleBwd unfold{scaled, t.gradient(map.matrix), t.gradient(map.bias), t.gradient(scale)};
    write_gradients(t, in, dy, unfold.dmatrix, unfold.dbias);
    t.run(unfold);
  });
}

Var pixel_shuffle(Tape& t, const Var& x, Weight bias, const Tensor& into) {
  t.run(PixelShuffle{sides(x.value, into), bias.count > 0 ? t.values(bias) : nullptr});
  return t.result(into, [&t, bias, shape = x.shape(), slot = x.gradient](const Tensor& dy) {
    const Tensor dx = t.make(shape);
    const int chunks = unshuffle_chunks(t, dy);
    const Tensor sums = bias.count > 0 ? t.floats(chunks, bias.count) : Tensor{};
    t.run(PixelUnshuffle{sides(dx, dy), {sums.floats(), chunks}});
    if (sums) t.sum_gradient(bias, sums);
    t.add_gradient(slot, dx);
  });
}

Var pixel_unshuffle(Tape& t, const Var& x, int channels) {
  const Shape s = x.shape();
  const Tensor y = t.make({s.n, s.h / 2, s.w / 2, channels});
  t.run(PixelUnshuffle{sides(y, x.value), {nullptr, unshuffle_chunks(t, x.value)}});
  return t.result(y, [&t, s, slot = x.gradient](const Tensor& dy) {
    const Tensor dx = t.make(s);
    t.run(PixelShuffle{sides(dy, dx)});
    t.add_gradient(slot, dx);
  });
}

Var copy(Tape& t, const Var& x, const Tensor& into) {
  t.run(AddChannels{into.type, into.shape.pixels(), into.shape.c, x.value.strided(), {}, into.strided()});
  return {into, x.gradient};
}

Var Concatenation::join(Tape& t, const Var& first, const Var& second) const {
  return t.result(whole_, [&t, left = first.gradient, right = second.gradient](const Tensor& dy) {
    const int half = dy.shape.c / 2;
    t.add_gradient(left, dy.channels(0, half));
    t.add_gradient(right, dy.channels(half, half));
  });
}

}  // namespace inkmend
