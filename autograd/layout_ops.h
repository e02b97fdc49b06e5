// Operations that move activations between pixels, channels and tensors.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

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
