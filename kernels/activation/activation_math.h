#pragma once
#include "kernels/activation/activation.h"
#include "kernels/core/activations.h"

namespace inkmend {

struct Relu {
  Pack slope, value;

  INK_FN explicit Relu(const Pack& x) : slope(if_greater(x, Pack{}, splat(1), Pack{})), value(larger(x, Pack{})) {}
};

struct LeakyRelu {
  Pack slope, value;

  INK_FN explicit LeakyRelu(const Pack& x) : slope(if_greater(x, Pack{}, splat(1), splat(0.2F))), value(slope * x) {}
};

template <class T, class Function>
struct ActivatePack {
  Activate op;

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack;
    const Function f(load(static_cast<const T*>(op.x) + i) + (op.bias ? load(op.bias + i % op.shape.c) : Pack{}));
    store(static_cast<T*>(op.result) + i, op.dy ? f.slope * load(static_cast<const T*>(op.dy) + i) : f.value);
  }
};

template <class Processor>
void run_each(Processor& processor, const Activate& op) {
  with_type(op.type, [&]<class T>(T) {
    if (op.function == Activation::Gelu) return for_each(processor, op.shape.packs(), ActivatePack<T, Gelu<Pack>>{op});
    if (op.function == Activation::Relu) return for_each(processor, op.shape.packs(), ActivatePack<T, Relu>{op});
    for_each(processor, op.shape.packs(), ActivatePack<T, LeakyRelu>{op});
  });
}

}  // namespace inkmend
