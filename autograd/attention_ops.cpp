#include "autograd/attention_ops.h"

#include <array>

#include "autograd/demands.h"
#include "kernels/attention/attention.h"
#include "kernels/gemm/gemm.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

int stencil_chunks(Tape& t, const Shape& s) {
  const int tiles = divide_up(s.h, kStencilTile) * divide_up(s.w, kStencilTile);
  const int depth = t.recorder().device().kind() == DeviceKind::Cpu ? 4 : 12;  // a GPU's processor holds several blocks
  return t.recorder().chunks(s.n * divide_up(s.c, kStencilChannels), tiles, 1, depth);
}

void run_filter(Tape& t, DepthwisePass pass, const Filter& filter, const Tensor& x, const Tensor& centre,
                const Tensor& y, const Tensor& sums = {}) {
  t.run(Depthwise{pass, filter.stencil, x.type, x.shape, x.dense(), centre.dense(), t.values(filter.weights), y.dense(),
                  stencil_chunks(t, x.shape), sums.floats()});
}

void filter_backward(Tape& t, DepthwisePass pass, const Filter& filter, const Var& x, const Tensor& dy) {
  const Tensor dx = t.make(x.shape());
  const Tensor dweights = t.floats(x.shape().n * stencil_chunks(t, x.shape()), filter.weights.count);
  const bool gated = pass == DepthwisePass::GateGradient;
  run_filter(t, pass, filter, gated ? x.value : dy, gated ? dy : x.value, dx, dweights);
  t.sum_gradient(filter.weights, dweights);
  t.add_gradient(x.gradient, dx);
}

// One matrix for each image, or for each of `splits` equal runs of its pixels.
Matrix per_image(const Tensor& x, bool transposed = false, int splits = 1) {
  return {x.data, x.stride, transposed, int64_t{x.shape.area() / splits} * x.stride};
}

// aᵀ·b over the pixels. One product an image would leave most of a GPU idle, so it is split, and summed later.
Tensor pixel_products(Tape& t, const Tensor& a, const Tensor& b) {
  const Shape s = a.shape;
  const int tiles = divide_up(s.c, 128) * divide_up(s.c, 128);
  int splits = t.recorder().chunks(s.n * tiles, s.area(), 256, 1);
  while (s.area() % splits != 0) --splits;
  Tensor parts = t.make({s.n * splits, 1, s.c, s.c}, DType::F32);
  t.run(Gemm{a.type, DType::F32, s.c, s.c, s.area() / splits, per_image(a, true, splits), per_image(b, false, splits),
             per_image(parts), nullptr, s.n * splits});
  return parts;
}

void check_attention(const Tape& t, const Var& qkv, const AttentionWeights& weights, const Var& gate,
                     const Var& residual) {
  const Demands demand(t, "transposed_attention");
  const Shape s = residual.shape();
  const Stencil stencil = weights.filter.stencil;
  demand.activation("the residual", residual.value);
  demand.activation("qkv", qkv.value, s.with_channels(3 * s.c));
  demand.that(weights.heads > 0 && s.c % (weights.heads * kPack) == 0,
              "{} heads cut {} channels, but each needs a multiple of {}", weights.heads, s.c, kPack);
  demand.that(stencil == Stencil::Square || stencil == Stencil::Cross, "its stencil must be the square or the cross");
  demand.weights("the filter", weights.filter.weights, weight_rows(stencil) * 3 * s.c);
  demand.weights("the temperature", weights.temperature, weights.heads);
  demand.weights("project_out", weights.project_out, s.c * s.c);
  const Shape gates{1, 1, s.n, weights.temperature.count};
  demand.that(!gate.value || (gate.value.type == DType::F32 && gate.shape() == gates), "the gate must be {} in fp32",
              to_string(gates));
}

}  // namespace

Var transposed_attention(Tape& t, const Var& qkv, const AttentionWeights& weights, const Var& gate,
                         const Var& residual) {
  check_attention(t, qkv, weights, gate, residual);
  const Shape s = residual.shape(), square{s.n, 1, s.c, s.c};
  const DType type = t.precision();
  const int c = s.c, chunks = stencil_chunks(t, qkv.shape());
  const auto multiply = [&t, type, s](const Matrix& a, const Matrix& b, int inner, const Tensor& result,
                                      const void* addend = nullptr) {
    t.run(Gemm{type, result.type, result.shape.area(), result.shape.c, inner, a, b, per_image(result), addend, s.n});
  };

  const Tensor filtered = t.make(qkv.shape()), squares = t.floats(s.n * chunks, 3 * c);
  run_filter(t, DepthwisePass::Filter, weights.filter, qkv.value, {}, filtered, squares);
  const Tensor grams = pixel_products(t, filtered.channels(0, c), filtered.channels(c, c));
  const Tensor norms = t.floats(s.n, 2 * c), cosines = t.floats(s.n * c, c / weights.heads);
  const Tensor softmax = t.floats(s.n * c, c / weights.heads), blocks = t.make(square);
  const AttentionState state{type,
                             s.n,
                             c,
                             weights.heads,
                             t.values(weights.temperature),
                             gate.value.floats(),
                             norms.floats(),
                             cosines.floats(),
                             softmax.floats()};
  t.run(AttentionFwd{state, squares.floats(), chunks, grams.floats(), grams.shape.n / s.n, blocks.data});

  // Softmax, gate and project_out fold into one matrix an image, which is all that meets v.
  const Tensor folded = t.make(square), y = t.make(s);
  multiply({t.operand(weights.project_out), c}, per_image(blocks), c, folded);
  multiply(per_image(filtered.channels(2 * c, c)), per_image(folded, true), c, y, residual.value.dense());

  return t.result(y, [=, &t, residual_slot = residual.gradient,
                      kept = std::array{norms, cosines, softmax}](const Tensor& dy) {
    t.add_gradient(residual_slot, dy);
    const Tensor parts = pixel_products(t, dy, filtered.channels(2 * c, c)), dfolded = t.make(square);
    t.run(SumSplits{type, s.n, parts.shape.n / s.n, c * c, parts.floats(), dfolded.data});
    t.recorder().aside([&] {
      const Tensor dproject = t.make(square, DType::F32);
      multiply(per_image(dfolded), per_image(blocks, true), c, dproject);
      t.sum_gradient(weights.project_out, dproject);
    });

    const Tensor dblocks = t.make(square, DType::F32), row_sums = t.floats(s.n * c, 2);
    const Tensor mixing = t.make({s.n, 1, 2 * c, 2 * c});
    const Tensor dtemperature = t.floats(s.n, weights.temperature.count),
                 dgate = t.floats(s.n, weights.temperature.count);
    multiply({t.operand(weights.project_out), c, true}, per_image(dfolded), c, dblocks);
    t.run(AttentionBwd{state, dblocks.floats(), row_sums.floats(), mixing.data, dtemperature.floats(), dgate.floats()});
    t.sum_gradient(weights.temperature, dtemperature);
    t.add_gradient(gate.gradient, dgate);

    const Tensor dfiltered = t.make(qkv.shape());
    multiply(per_image(dy), per_image(folded), c, dfiltered.channels(2 * c, c));
    multiply(per_image(filtered.channels(0, 2 * c)), per_image(mixing), 2 * c, dfiltered.channels(0, 2 * c));
    filter_backward(t, DepthwisePass::Gradient, weights.filter, qkv, dfiltered);
  });
}

Var gated_filter(Tape& t, const Var& x, const Filter& filter) {
  const Demands demand(t, "gated_filter");
  demand.activation("x", x.value);
  demand.channels(x.shape(), 2 * kPack);
  demand.that(filter.stencil != Stencil::Cross, "the cross has no gate");
  demand.weights("the filter", filter.weights, weight_rows(filter.stencil) * x.shape().c);
  const Tensor y = t.make(x.shape().with_channels(x.shape().c / 2));
  run_filter(t, DepthwisePass::Gate, filter, x.value, {}, y);
  return t.result(y, [=, &t](const Tensor& dy) { filter_backward(t, DepthwisePass::GateGradient, filter, x, dy); });
}

}  // namespace inkmend
