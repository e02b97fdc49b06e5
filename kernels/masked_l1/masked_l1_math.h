#pragma once
#include "kernels/core/pack.h"
#include "kernels/masked_l1/masked_l1.h"

namespace inkmend::masked_l1 {

// Zero past the end of the plane.
INK_FN Pack weights(const MaskedL1Input& in, int plane, const Reach& reach) {
  const Pack inside = reach.inside();
  if (!in.mask.data) return inside;
  const Pack m = load(in.mask.data + plane / in.mask.channels * in.area, reach);
  if (in.mask.rule == MaskRule::AsWeights) return m;
  return if_greater(in.mask.rule == MaskRule::InFields ? m - 0.5F : magnitude(m - 0.5F), splat(0.25F), inside, Pack{});
}

INK_FN Pack difference(const MaskedL1Input& in, int plane, const Reach& reach) {
  return load(in.a + plane * in.area, reach) - load(in.b + plane * in.area, reach);
}

// Adds every `step`th pack of a chunk, from its `first`, and leaves the totals in `sums`.
INK_FN void sum_chunk(const MaskedL1Fwd& op, int plane, int chunk, int first, int step, float* sums) {
  const Range packs = part_of(divide_up(op.in.area, kPack), op.chunks, chunk);
  Pack error{}, weight{};
  for (int pack = packs.begin + first; pack < packs.end; pack += step) {
    const Reach reach(pack, op.in.area);
    const Pack m = weights(op.in, plane, reach);
    error += m * magnitude(difference(op.in, plane, reach));
    weight += m;
  }
  sums[0] = total(error);
  sums[1] = total(weight);
}

struct GradientPack {
  MaskedL1Bwd op;

  int count() const { return op.in.planes * divide_up(op.in.area, kPack); }
  INK_FN void operator()(int i) const {
    const int packs = divide_up(op.in.area, kPack), plane = i / packs;
    const Reach reach(i % packs, op.in.area);
    const Pack d = difference(op.in, plane, reach), step = *op.slope * weights(op.in, plane, reach);
    store(op.da, plane * op.in.area, reach, if_greater(d, Pack{}, step, if_greater(Pack{}, d, 0.0F - step, Pack{})));
  }
};

}  // namespace inkmend::masked_l1
