// Sums over the pixels of each channel, such as a bias's gradient.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

// Of x, or of x·times, as [images × chunks, channels].
Tensor channel_sums(Tape& t, const Tensor& x, const Tensor& times = {});

// For the backward pass of an operation that sees only x + bias.
void add_biased_gradient(Tape& t, const std::shared_ptr<Tensor>& slot, Weight bias, const Tensor& gradient);

}  // namespace inkmend
