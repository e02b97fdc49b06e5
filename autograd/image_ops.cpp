#include "autograd/image_ops.h"

#include "kernels/fusion/fusion.h"
#include "kernels/head/head.h"
#include "kernels/layout/layout.h"

namespace inkmend {

Var interleave(Tape& t, int images, const Tensor& first, const Tensor& second) {
  const Tensor packed = t.make({images, first.shape.h, first.shape.w, kPack});
  const auto planes = [&](const Tensor& x) { return Planes{x.floats(), x.shape.n / images}; };
  t.run(Interleave{packed.type, images, first.shape.area(), planes(first), planes(second), packed.data});
  return input(packed);
}

Var add_to_image(Tape& t, const Tensor& image, const Var& x) {
  const Shape s = x.shape();
  const Tensor sum = t.make(image.shape, DType::F32);
  t.run(AddToImage{x.value.type, s.n, s.area(), x.value.dense(), {image.floats(), image.shape.n / s.n}, sum.floats()});
  return t.result(sum,
                  [&t, s, slot = x.gradient](const Tensor& dy) { t.add_gradient(slot, interleave(t, s.n, dy).value); });
}

Var sigmoid_head(Tape& t, const Var& x, Weight weights) {
  const Shape s = x.shape();
  const Tensor y = t.make({s.n, s.h, s.w, 1}, DType::F32);
  const HeadFwd forward{x.value.type, s, x.value.dense(), t.values(weights), y.floats()};
  t.run(forward);
  return t.result(y, [=, &t, kept = y](const Tensor& dy) {
    const int chunks = t.recorder().chunks(1, s.pixels(), 4 * kMaxChannels / s.c, 4);
    const Tensor dx = t.make(s), dweights = t.floats(chunks, weights.count);
    t.run(HeadBwd{forward, dy.floats(), dx.dense(), {dweights.floats(), chunks}});
    t.sum_gradient(weights, dweights);
    t.add_gradient(x.gradient, dx);
  });
}

Var fuse(Tape& t, const Var& raw, const Tensor& blank, const Tensor& mask) {
  const int count = raw.shape().pixels();
  const Tensor fused = t.make(raw.shape(), DType::F32);
  t.run(FusionFwd{count, raw.value.floats(), blank.floats(), mask.floats(), fused.floats()});
  return t.result(fused, [=, &t](const Tensor& dfused) {
    t.run(FusionBwd{count, mask.floats(), dfused.floats(), t.image_gradient(raw)});
  });
}

}  // namespace inkmend
