#include "autograd/image_ops.h"

#include <algorithm>

#include "autograd/demands.h"
#include "kernels/fusion/fusion.h"
#include "kernels/head/head.h"
#include "kernels/layout/layout.h"

namespace inkmend {

Var interleave(Tape& t, int images, const Tensor& first, const Tensor& second) {
  const Demands demand(t, "interleave");
  const Shape s{images, first.shape.h, first.shape.w, kPack};
  const int leading = demand.planes("the first image", first, images, s);
  const int trailing = second ? demand.planes("the second image", second, images, s) : 0;
  demand.channels(s.with_channels(leading + trailing), 1, kPack);
  const Tensor packed = t.make(s);
  t.run(Interleave{packed.type, images, s.area(), {first.floats(), leading}, {second.floats(), trailing}, packed.data});
  return input(packed);
}

Var beside_scan(Tape& t, const std::vector<Var>& pages, const Tensor& scan) {
  const Shape s = scan.shape;
  const Demands demand(t, "beside_scan");
  demand.image("the scan", scan);
  for (const Var& page : pages) demand.image("a page", page.value, s);
  const Tensor packed = t.make({s.n * static_cast<int>(pages.size()), s.h, s.w, kPack});
  const auto part = [s](const Tensor& all, size_t index) {
    return static_cast<std::byte*>(all.dense()) + index * s.pixels() * kPack * size_of(all.type);
  };
  for (size_t i = 0; i < pages.size(); ++i) {
    t.run(Interleave{packed.type, s.n, s.area(), {pages[i].value.floats(), 1}, {scan.floats(), 1}, part(packed, i)});
  }
  if (std::none_of(pages.begin(), pages.end(), [](const Var& page) { return page.gradient; })) return input(packed);
  return t.result(packed, [=, &t](const Tensor& dy) {
    for (size_t i = 0; i < pages.size(); ++i) {
      if (!pages[i].gradient) continue;
      const ImageGradient to = t.image_gradient(pages[i]);
      t.run(AddToImage{dy.type, s.n, s.area(), part(dy, i), {to.add ? to.data : nullptr, 1}, to.data});
    }
  });
}

Var add_to_image(Tape& t, const Tensor& image, const Var& x) {
  const Shape s = x.shape();
  const Demands demand(t, "add_to_image");
  demand.activation("x", x.value, s.with_channels(kPack));
  const int channels = demand.planes("the image", image, s.n, s);
  demand.channels(s.with_channels(channels), 1, kPack);
  const Tensor sum = t.make(image.shape, DType::F32);
  t.run(AddToImage{x.value.type, s.n, s.area(), x.value.dense(), {image.floats(), channels}, sum.floats()});
  return t.result(sum,
                  [&t, s, slot = x.gradient](const Tensor& dy) { t.add_gradient(slot, interleave(t, s.n, dy).value); });
}

Var sigmoid_head(Tape& t, const Var& x, Weight weights) {
  const Shape s = x.shape();
  const Demands demand(t, "sigmoid_head");
  demand.activation("x", x.value);
  demand.channels(s, kPack, kMaxChannels);
  demand.weights("its weight", weights, s.c + 1);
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
  const Demands demand(t, "fuse");
  demand.image("the raw page", raw.value);
  demand.image("the blank", blank, raw.shape());
  demand.image("the mask", mask, raw.shape());
  const int count = raw.shape().pixels();
  const Tensor fused = t.make(raw.shape(), DType::F32);
  t.run(FusionFwd{count, raw.value.floats(), blank.floats(), mask.floats(), fused.floats()});
  return t.result(fused, [=, &t](const Tensor& dfused) {
    t.run(FusionBwd{count, mask.floats(), dfused.floats(), t.image_gradient(raw)});
  });
}

}  // namespace inkmend
