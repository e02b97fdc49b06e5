#pragma once
#include "autograd/tape.h"

namespace inkmend {

struct Normalised {
  Var full, pooled;
};

// relu(GroupNorm(x)) over 8 groups, written to `into` if that is given; and, if `pool`, also its 2×2 max-pool, in which
// case the full result must be used too. `affine` is [weight, bias] × channels.
Normalised group_norm_relu(Tape& t, const Var& x, Weight affine, bool pool = false, const Tensor& into = {});

// Over the channels of each pixel.
Var layer_norm(Tape& t, const Var& x, Weight affine, float epsilon = kNormEpsilon);

}  // namespace inkmend
