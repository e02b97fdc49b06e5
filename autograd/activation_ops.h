// Activation functions, each of x + bias. The bias is optional.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

Var gelu(Tape& t, const Var& x, Weight bias = {});

// With a slope of 0.2 below zero.
Var leaky_relu(Tape& t, const Var& x, Weight bias = {});

}  // namespace inkmend
