#pragma once
#include "kernels/core/activations.h"
#include "kernels/gelu/gelu.h"

namespace inkmend {

template <class T>
struct GeluPack {
  BiasGelu op;

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack;
    const Gelu<Pack> gelu(load(static_cast<const T*>(op.x) + i) + (op.bias ? load(op.bias + i % op.shape.c) : Pack{}));
    store(static_cast<T*>(op.result) + i, op.dy ? gelu.slope * load(static_cast<const T*>(op.dy) + i) : gelu.value);
  }
};

template <class Processor>
void run_each(Processor& processor, const BiasGelu& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.shape.packs(), GeluPack<T>{op}); });
}

}  // namespace inkmend
