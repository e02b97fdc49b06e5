#include "autograd/stroke_ops.h"

#include "autograd/channel_sums.h"
#include "autograd/demands.h"
#include "kernels/adapter/adapter.h"
#include "kernels/deform/deform.h"
#include "kernels/stroke_target/stroke_target.h"

namespace inkmend {

Var deform_samples(Tape& t, const Var& x, const Var& offsets, Weight bias) {
  const Shape s = x.shape();
  const Demands demand(t, "deform_samples");
  demand.activation("x", x.value);
  demand.activation("the tensor of offsets", offsets.value, s.with_channels(kOffsetChannels));
  demand.weights("the bias", bias, kOffsetChannels);
  const auto pass = [=, &t](const Tensor& columns) {
    return DeformFwd{columns.type, s, x.value.dense(), offsets.value.dense(), t.values(bias), columns.dense()};
  };
  const Tensor columns = t.make(s.with_channels(kDeformTaps * s.c));
  t.run(pass(columns));
  return t.result(columns, [=, &t](const Tensor& dcolumns) {
    const Tensor sums = t.make(s.with_channels(2 * s.c), DType::F32), dx = t.make(s),
                 doffsets = t.make(offsets.shape());
    t.run(DeformBwd{pass(dcolumns), sums.data, dx.data, doffsets.data});
    add_biased_gradient(t, offsets.gradient, bias, doffsets);
    t.add_gradient(x.gradient, dx);
  });
}

Var pool_image(Tape& t, const Var& image, const Shape& like) {
  const int factor = std::max(1, image.shape().w / like.w);
  Demands(t, "pool_image").image("the image", image.value, {like.n, factor * like.h, factor * like.w, 1});
  const auto pass = [=](const Tensor& pooled) {
    return PoolImage{pooled.type, pooled.shape, factor, image.value.floats(), pooled.dense()};
  };
  const Tensor pooled = t.make(like.with_channels(kPack));
  t.run(pass(pooled));
  return t.result(pooled, [=, &t](const Tensor& dy) { t.run(PoolImageBwd{pass(dy), t.image_gradient(image)}); });
}

Var modulate(Tape& t, const Var& x, const Var& affine, Weight bias, float alpha) {
  const Demands demand(t, "modulate");
  demand.activation("x", x.value);
  demand.activation("affine", affine.value, x.shape().with_channels(2 * x.shape().c));
  demand.weights("the bias", bias, affine.shape().c);
  const auto apply = [=, &t](const Tensor& dy, const Tensor& daffine) {
    Tensor result = t.make(x.shape());
    t.run(Modulate{result.type, x.shape(), alpha, x.value.dense(), affine.value.dense(), t.values(bias), result.data,
                   dy.strided(), daffine.data});
    return result;
  };
  return t.result(apply({}, {}), [=, &t](const Tensor& dy) {
    const Tensor daffine = t.make(affine.shape());
    t.add_gradient(x.gradient, apply(dy, daffine));
    add_biased_gradient(t, affine.gradient, bias, daffine);
  });
}

Var head_gate(Tape& t, const Var& e, Weight weights, float alpha) {
  const Shape s = e.shape();
  const Demands demand(t, "head_gate");
  demand.activation("e", e.value, s.with_channels(kEmbeddingChannels));
  const int heads = demand.matrix(weights, 1, kEmbeddingChannels + 1);
  const Tensor sums = channel_sums(t, e.value), means = t.floats(s.n, s.c), gate = t.floats(s.n, heads);
  const HeadGate forward{
      s, heads, alpha, sums.floats(), sums.shape.pixels() / s.n, t.values(weights), means.floats(), gate.floats()};
  t.run(forward);
  return t.result(gate, [=, &t, slot = e.gradient, kept = means](const Tensor& dgate) {
    const Tensor dweights = t.floats(s.n, weights.count), dmeans = t.floats(s.n, s.c), de = t.make(s);
    t.run(HeadGateBwd{forward, de.type, dgate.floats(), dweights.floats(), dmeans.floats(), de.data});
    t.sum_gradient(weights, dweights);
    t.add_gradient(slot, de);
  });
}

Tensor stroke_target(Tape& t, const Tensor& clean, int images) {
  const Shape s{images, clean.shape.h, clean.shape.w, 1};
  const int channels = Demands(t, "stroke_target").planes("the clean page", clean, images, s);
  const Tensor grey = t.make(s, DType::F32), ink = t.make(s, DType::F32);
  Tensor target = t.make(s, DType::F32);
  t.run(StrokeTarget{s, channels, clean.floats(), grey.floats(), ink.floats(), target.floats()});
  return target;
}

}  // namespace inkmend
