#pragma once
#include "kernels/core/pack.h"
#include "kernels/masked_l1/masked_l1.h"

namespace inkmend::masked_l1 {

INK_FN Pack sign(const Pack& a, const Pack& b) {
  return if_greater(a, b, splat(1), if_greater(b, a, splat(-1), Pack{}));
}

INK_FN Pack by_rule(MaskRule rule, const Pack& m, const Pack& inside) {
  if (rule == MaskRule::AsWeights) return m;
  return if_greater(rule == MaskRule::InFields ? m - 0.5F : magnitude(m - 0.5F), splat(0.25F), inside, Pack{});
}

// Zero past the end of the plane.
INK_FN Pack weights(const MaskedL1Input& in, int plane, const Reach& reach) {
  if (!in.mask.data) return reach.inside();
  return by_rule(in.mask.rule, load(in.mask.data + plane / in.mask.channels * in.area, reach), reach.inside());
}

INK_FN Pack penalty(const MaskedL1Input& in, int plane, const Reach& reach) {
  const Pack a = load(in.a + plane * in.area, reach), b = load(in.b + plane * in.area, reach);
  if (in.penalty == Penalty::Absolute) return magnitude(a - b);
  Pack if_one{}, if_zero{};
  INK_UNROLL for (int i = 0; i < kPack; ++i) if_one[i] = logf(a[i]), if_zero[i] = log1pf(-a[i]);
  return (b - 1.0F) * larger(if_zero, splat(-100)) - b * larger(if_one, splat(-100));
}

INK_FN Pack derivative(const MaskedL1Input& in, int plane, const Reach& reach) {
  const Pack a = load(in.a + plane * in.area, reach), b = load(in.b + plane * in.area, reach);
  if (in.penalty == Penalty::Absolute) return sign(a, b);
  return (a - b) / larger(a * (1.0F - a), splat(1e-12F));
}

// Adds every `step`th pack of a chunk, from its `first`, and leaves the totals in `sums`.
INK_FN void sum_chunk(const MaskedL1Fwd& op, int plane, int chunk, int first, int step, float* sums) {
  const Range packs = part_of(divide_up(op.in.area, kPack), op.chunks, chunk);
  Pack error{}, weight{};
  for (int pack = packs.begin + first; pack < packs.end; pack += step) {
    const Reach reach(pack, op.in.area);
    const Pack m = weights(op.in, plane, reach);
    error += m * penalty(op.in, plane, reach);
    weight += m;
  }
  sums[0] = total(error);
  sums[1] = total(weight);
}

INK_FN void write_gradient(const MaskedL1Bwd& op, int plane, const Reach& reach) {
  store(op.da, plane * op.in.area, reach, *op.slope * weights(op.in, plane, reach) * derivative(op.in, plane, reach));
}

struct GradientPack {
  MaskedL1Bwd op;

  int count() const { return op.in.planes * divide_up(op.in.area, kPack); }
  INK_FN void operator()(int i) const {
    const int packs = divide_up(op.in.area, kPack);
    write_gradient(op, i / packs, Reach(i % packs, op.in.area));
  }
};

}  // namespace inkmend::masked_l1
