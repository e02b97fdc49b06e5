// Activation functions, each of x + bias. The bias is optional.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

Var gelu(Tape& t, const Var& x, Weight bias = {});

// With a slope of 0.2 below zero.
Var leaky_relu(Tape& t, const Var& x, Weight bias = {});

// Of x, or of x·times, as [images × chunks, channels].
Tensor channel_sums(Tape& t, const Tensor& x, const Tensor& times = {});

// For the backward pass of an operation that sees only x + bias.
void add_biased_gradient(Tape& t, const std::shared_ptr<Tensor>& slot, Weight bias, const Tensor& gradient);

}  // namespace inkmend
