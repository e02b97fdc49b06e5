#include "autograd/layout_ops.h"

#include "autograd/demands.h"
#include "kernels/layout/layout.h"
#include "kernels/pixel_shuffle/pixel_shuffle.h"

namespace inkmend {
namespace {

ShuffleSides sides(const Tensor& coarse, const Tensor& fine) {
  return {coarse.type, coarse.shape, fine.shape.c, coarse.strided(), fine.strided()};
}

int unshuffle_chunks(Tape& t, const Tensor& fine) {
  return t.recorder().chunks(1, fine.shape.pixels() / 4, kMaxChannels / fine.shape.c, 4);
}

void check_channels(const Demands& demand, int coarse, const Shape& fine) {
  demand.channels(fine, kPack, kMaxChannels);
  demand.that(coarse % kPack == 0 && pad_to_pack(coarse / 4) == fine.c,
              "{} channels are not four times {}, less its padding", coarse, fine.c);
}

}  // namespace

Var pixel_shuffle(Tape& t, const Var& x, Weight bias, const Tensor& into) {
  const Demands demand(t, "pixel_shuffle");
  const Shape s = x.shape();
  demand.activation("x", x.value);
  demand.activation("its destination", into, {s.n, 2 * s.h, 2 * s.w, into.shape.c});
  check_channels(demand, s.c, into.shape);
  demand.bias_if_any(bias, into.shape.c);
  t.run(PixelShuffle{sides(x.value, into), t.values(bias)});
  return t.result(into, [&t, bias, s, slot = x.gradient](const Tensor& dy) {
    const Tensor dx = t.make(s);
    const int chunks = unshuffle_chunks(t, dy);
    const Tensor sums = bias.count > 0 ? t.floats(chunks, bias.count) : Tensor{};
    t.run(PixelUnshuffle{sides(dx, dy), {sums.floats(), chunks}});
    if (sums) t.sum_gradient(bias, sums);
    t.add_gradient(slot, dx);
  });
}

Var pixel_unshuffle(Tape& t, const Var& x, int channels) {
  const Shape s = x.shape();
  const Demands demand(t, "pixel_unshuffle");
  demand.activation("x", x.value);
  demand.shrinks(s, 2);
  check_channels(demand, channels, s);
  const Tensor y = t.make({s.n, s.h / 2, s.w / 2, channels});
  t.run(PixelUnshuffle{sides(y, x.value), {nullptr, unshuffle_chunks(t, x.value)}});
  return t.result(y, [&t, s, slot = x.gradient](const Tensor& dy) {
    const Tensor dx = t.make(s);
    t.run(PixelShuffle{sides(dy, dx)});
    t.add_gradient(slot, dx);
  });
}

Var copy(Tape& t, const Var& x, const Tensor& into) {
  const Demands demand(t, "copy");
  demand.activation("x", x.value);
  demand.activation("its destination", into, x.shape());
  t.run(AddChannels{into.type, into.shape.pixels(), into.shape.c, x.value.strided(), {}, into.strided()});
  return {into, x.gradient};
}

Var Concatenation::join(Tape& t, const Var& first, const Var& second) const {
  Demands(t, "join").that(first.value.data == half(0).data && second.value.data == half(1).data,
                          "the two values must have been written to half(0) and half(1); copy() puts one there");
  return t.result(whole_, [&t, left = first.gradient, right = second.gradient](const Tensor& dy) {
    const int half = dy.shape.c / 2;
    t.add_gradient(left, dy.channels(0, half));
    t.add_gradient(right, dy.channels(half, half));
  });
}

}  // namespace inkmend
