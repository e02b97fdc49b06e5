// Activation functions. `V` is a float or a Pack.
#pragma once
#include "kernels/core/pack.h"

namespace inkmend {

INK_FN float sigmoid(float x) { return 1.0F / (1.0F + expf(-x)); }

template <class V>
INK_FN V hyperbolic_tangent(const V& x) {
  return 1.0F - 2.0F * reciprocal(exponential(2.0F * x) + 1.0F);
}

// x·Φ(x), the erf form. Φ is Abramowitz and Stegun's 26.2.17, good to 7.5e-8, whose one exponential also gives the
// slope.
template <class V>
struct Gelu {
  V value, slope;

  INK_FN explicit Gelu(const V& x) {
    const V t = reciprocal(1.0F + 0.2316419F * magnitude(x)), density = 0.39894228F * exponential(-0.5F * x * x);
    const V tail =
        density * t * (0.31938153F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
    const V below = if_greater(x, V{}, 1.0F - tail, tail);
    value = x * below;
    slope = below + x * density;
  }
};

}  // namespace inkmend
