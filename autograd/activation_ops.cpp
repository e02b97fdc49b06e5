#include "autograd/activation_ops.h"

#include "kernels/activation/activation.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

Var activate(Tape& t, Activation function, const Var& x, Weight bias) {
  const auto apply = [=, &t](const Tensor& dy) {
    Tensor result = t.make(x.shape());
    t.run(Activate{function, result.type, x.shape(), x.value.dense(), bias.count > 0 ? t.values(bias) : nullptr,
                   dy.dense(), result.data});
    return result;
  };
  return t.result(apply({}), [=, &t](const Tensor& dy) { add_biased_gradient(t, x.gradient, bias, apply(dy)); });
}

}  // namespace

Var gelu(Tape& t, const Var& x, Weight bias) { return activate(t, Activation::Gelu, x, bias); }
Var leaky_relu(Tape& t, const Var& x, Weight bias) { return activate(t, Activation::LeakyRelu, x, bias); }

Tensor channel_sums(Tape& t, const Tensor& x, const Tensor& times) {
  const int chunks = t.recorder().chunks(x.shape.n, x.shape.area(), 4 * kMaxChannels / x.shape.c, 8);
  Tensor sums = t.floats(x.shape.n * chunks, x.shape.c);
  t.run(SumChannels{x.type, x.shape, x.dense(), chunks, sums.floats(), times.dense()});
  return sums;
}

void add_biased_gradient(Tape& t, const std::shared_ptr<Tensor>& slot, Weight bias, const Tensor& gradient) {
  if (t.learns(bias)) t.recorder().aside([&] { t.sum_gradient(bias, channel_sums(t, gradient)); });
  t.add_gradient(slot, gradient);
}

}  // namespace inkmend
