#include "autograd/scaling_ops.h"

#include "autograd/channel_sums.h"
#include "autograd/demands.h"
#include "kernels/scaling/scaling.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

// factor · Σ x (· times) over each image, as images of one pixel.
Tensor image_sums(Tape& t, float factor, const Tensor& x, const Tensor& times = {}) {
  const Tensor parts = channel_sums(t, x, times);
  const Shape s = x.shape;
  Tensor sums = t.make({s.n, 1, 1, s.c});
  t.run(SumSplits{sums.type, s.n, parts.shape.pixels() / s.n, s.c, parts.floats(), sums.data, factor});
  return sums;
}

}  // namespace

Var add_bias(Tape& t, const Var& x, Weight bias) {
  const Demands demand(t, "add_bias");
  demand.activation("x", x.value);
  demand.weights("the bias", bias, x.shape().c);
  const Tensor y = t.make(x.shape());
  t.run(ScaleChannels{y.type, y.shape, x.value.dense(), nullptr, t.operand(bias), y.data, false});
  return t.result(y, [&t, bias, slot = x.gradient](const Tensor& dy) { add_biased_gradient(t, slot, bias, dy); });
}

Var simple_gate(Tape& t, const Var& x) {
  const Demands demand(t, "simple_gate");
  demand.activation("x", x.value);
  demand.channels(x.shape(), 2 * kPack);
  const Tensor y = t.make(x.shape().with_channels(x.shape().c / 2));
  t.run(SimpleGate{y.type, y.shape, x.value.dense(), nullptr, y.data});
  return t.result(y, [&t, x](const Tensor& dy) {
    const Tensor dx = t.make(x.shape());
    t.run(SimpleGate{dy.type, dy.shape, x.value.dense(), dy.dense(), dx.data});
    t.add_gradient(x.gradient, dx);
  });
}

Var channel_attention(Tape& t, const Var& x, const Affine& map) {
  const Demands demand(t, "channel_attention");
  demand.activation("x", x.value);
  demand.weights("its matrix", map.matrix, x.shape().c * x.shape().c);
  const float share = 1.0F / static_cast<float>(x.shape().area());
  // Backward reaches the means last. What the product owes x waits until then, so that one pass writes both parts.
  struct Owed {
    Tensor dy, scale;
  };
  const auto owed = std::make_shared<Owed>();
  const Var means = t.result(image_sums(t, share, x.value), [&t, owed, share, slot = x.gradient](const Tensor& dmeans) {
    const Tensor dx = t.make(owed->dy.shape);
    t.run(ScaleChannels{dx.type, dx.shape, owed->dy.dense(), owed->scale.data, dmeans.data, dx.data, true, share});
    t.add_gradient(slot, dx);
  });
  const Var scale = linear(t, means, map);
  const Tensor y = t.make(x.shape());
  t.run(ScaleChannels{y.type, y.shape, x.value.dense(), scale.value.data, nullptr, y.data});
  return t.result(y, [&t, x, scale, owed](const Tensor& dy) {
    *owed = {dy, scale.value};
    t.add_gradient(scale.gradient, image_sums(t, 1, dy, x.value));
  });
}

}  // namespace inkmend
