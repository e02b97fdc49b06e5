#include "autograd/activation_ops.h"

#include "autograd/channel_sums.h"
#include "autograd/demands.h"
#include "kernels/activation/activation.h"

namespace inkmend {
namespace {

Var activate(Tape& t, const char* name, Activation function, const Var& x, Weight bias) {
  const Demands demand(t, name);
  demand.activation("x", x.value);
  demand.bias_if_any(bias, x.shape().c);
  const auto apply = [=, &t](const Tensor& dy) {
    Tensor result = t.make(x.shape());
    t.run(Activate{function, result.type, x.shape(), x.value.dense(), t.values(bias), dy.dense(), result.data});
    return result;
  };
  return t.result(apply({}), [=, &t](const Tensor& dy) { add_biased_gradient(t, x.gradient, bias, apply(dy)); });
}

}  // namespace

Var gelu(Tape& t, const Var& x, Weight bias) { return activate(t, "gelu", Activation::Gelu, x, bias); }
Var leaky_relu(Tape& t, const Var& x, Weight bias) { return activate(t, "leaky_relu", Activation::LeakyRelu, x, bias); }

}  // namespace inkmend
