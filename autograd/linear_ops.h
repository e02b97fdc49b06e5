// Convolutions and other linear maps between activations.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

// `weight` is [outputs, size, size, inputs]. The sides shrink by `stride`, which divides them; size − stride is even.
Var conv(Tape& t, const Var& x, Weight weight, int size, int stride = 1);

// The transpose of that map, so the sides grow by `stride`, and `weight` is [inputs, size, size, outputs].
Var transposed_conv(Tape& t, const Var& x, Weight weight, int size, int stride);

// A 1×1 convolution, as a matrix product, on which the optional residual rides. `weight` is [outputs, inputs].
Var linear(Tape& t, const Var& x, Weight weight, const Var& residual = {});

struct Affine {
  Weight matrix, bias;
};
// The same with a bias, which rides on the product too.
Var linear(Tape& t, const Var& x, const Affine& map, const Var& residual = {});

// residual + scale·map(x), with a scale for each output.
Var scaled_linear(Tape& t, const Var& x, const Affine& map, Weight scale, const Var& residual);

}  // namespace inkmend
