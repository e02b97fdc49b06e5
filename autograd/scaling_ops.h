// Operations that scale or shift each channel.
#pragma once
#include "autograd/linear_ops.h"

namespace inkmend {

Var add_bias(Tape& t, const Var& x, Weight bias);

// The first half of x's channels times the second.
Var simple_gate(Tape& t, const Var& x);

// x · map(the mean of x over each image).
Var channel_attention(Tape& t, const Var& x, const Affine& map);

}  // namespace inkmend
