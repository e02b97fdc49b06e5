#include "autograd/norm_ops.h"

#include "autograd/demands.h"
#include "kernels/group_norm/group_norm.h"
#include "kernels/layer_norm/layer_norm.h"

namespace inkmend {

Normalised group_norm_relu(Tape& t, const Var& x, Weight affine, bool pool, const Tensor& into) {
  const Shape s = x.shape();
  const Demands demand(t, "group_norm_relu");
  demand.activation("x", x.value);
  demand.channels(s, kPack, kMaxChannels);
  demand.weights("its weight and bias", affine, 2 * s.c);
  if (pool) demand.shrinks(s, 2);
  if (into) demand.activation("its destination", into, s);
  // Two blocks a processor are what the backward kernels' registers allow, so all four kernels run as one wave.
  const int chunks = t.recorder().chunks(s.n, divide_up(s.area(), 4), kMaxChannels / s.c, 2);
  const int slots = s.n * chunks * kGroups;
  const Tensor scales = t.floats(s.n * kGroups, sizeof(GroupScale) / sizeof(float));
  const Tensor moments = t.floats(slots, sizeof(GroupMoments) / sizeof(float));
  const GroupNormInput in{x.value.type, s, x.value.dense(), t.values(affine), static_cast<GroupScale*>(scales.dense()),
                          chunks};

  const Tensor y = into ? into : t.make(s);
  const Var pooled = pool ? t.variable(t.make({s.n, s.h / 2, s.w / 2, s.c})) : Var{};
  t.run(GroupNormFwd{in, static_cast<GroupMoments*>(moments.dense()), y.strided(), pooled.value.data});
  if (pool) {  // runs after the pass below, which takes the pool's gradient unless it is skipped
    t.record([demand, slot = pooled.gradient] {
      demand.that(!*slot, "its pooled result is used, but its full one is not");
    });
  }
  const Var full = t.result(y, [=, &t, kept = scales, pooled_slot = pooled.gradient](const Tensor& dy) {
    const Tensor dpooled = pooled_slot ? std::exchange(*pooled_slot, {}) : Tensor{};
    const Tensor dx = t.make(s), daffine = t.floats(s.n * chunks, 2 * s.c), group_sums = t.floats(slots, 2);
    t.run(GroupNormBwd{in, dy.strided(), dpooled.dense(), daffine.floats(), group_sums.floats(), dx.dense()});
    t.sum_gradient(affine, daffine);
    t.add_gradient(x.gradient, dx);
  });
  return {full, pooled};
}

Var layer_norm(Tape& t, const Var& x, Weight affine, float epsilon) {
  const Shape s = x.shape();
  const Demands demand(t, "layer_norm");
  demand.activation("x", x.value);
  demand.channels(s, kPack, kMaxLayerNormChannels);
  demand.weights("its weight and bias", affine, 2 * s.c);
  const LayerNormInput in{x.value.type, s.pixels(), s.c, x.value.dense(), t.values(affine), epsilon};
  const Tensor y = t.make(s);
  t.run(LayerNormFwd{in, y.data});
  return t.result(y, [=, &t](const Tensor& dy) {
    const int chunks = t.recorder().chunks(1, s.pixels(), kLayerNormPacks * kMaxChannels / s.c, 2);
    const Tensor dx = t.make(s), daffine = t.floats(chunks, affine.count);
    const Strided so_far = x.gradient ? x.gradient->strided() : Strided{};
    t.run(LayerNormBwd{in, dy.dense(), so_far, dx.data, {daffine.floats(), chunks}});
    t.sum_gradient(affine, daffine);
    if (x.gradient) *x.gradient = dx;
  });
}

}  // namespace inkmend
