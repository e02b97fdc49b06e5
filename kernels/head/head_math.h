#pragma once
#include "kernels/core/activations.h"
#include "kernels/head/head.h"

namespace inkmend::head {

template <class T>
INK_FN Pack input(const HeadFwd& op, int pixel, int channel) {
  return load(static_cast<const T*>(op.x) + (pixel * op.shape.c + channel));
}

INK_FN void finish(const HeadFwd& op, int pixel, float dot) { op.y[pixel] = sigmoid(dot + op.weights[op.shape.c]); }

// The gradient before the sigmoid.
INK_FN float gradient(const HeadBwd& op, int pixel) {
  const float y = op.forward.y[pixel];
  return op.dy[pixel] * y * (1 - y);
}

template <class T>
INK_FN void write_dx(const HeadBwd& op, int pixel, int channel, const Pack& dx) {
  store(static_cast<T*>(op.dx) + (pixel * op.forward.shape.c + channel), dx);
}

}  // namespace inkmend::head
