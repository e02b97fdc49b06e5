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

// To twice the size and a quarter of the channels, written to `into`. The bias is optional.
Var pixel_shuffle(Tape& t, const Var& x, Weight bias, const Tensor& into);

// To half the size. `channels` is four times those of x, less its padding.
Var pixel_unshuffle(Tape& t, const Var& x, int channels);

Var copy(Tape& t, const Var& x, const Tensor& into);

// Two activations side by side in one tensor. Their producers write the halves in place, so nothing is copied.
class Concatenation {
 public:
  Concatenation(Tape& t, Shape half) : whole_(t.make({half.n, half.h, half.w, 2 * half.c})) {}

  Tensor half(int index) const { return whole_.channels(index * whole_.shape.c / 2, whole_.shape.c / 2); }
  // Of the two values that were written to the halves.
  Var join(Tape& t, const Var& first, const Var& second) const;

 private:
  Tensor whole_;
};

}  // namespace inkmend
