// The two halves of a Restormer block, each from its first 1×1 convolution on.
#pragma once
#include "autograd/tape.h"
#include "kernels/depthwise/depthwise.h"

namespace inkmend {

struct Filter {
  Stencil stencil;
  Weight weights;
};

struct AttentionWeights {
  int heads;
  Filter filter;
  Weight temperature, project_out;
};

// residual + project_out(gate·A·v), where q, k, v = filter(qkv). `gate` is empty, or [images, padded heads] in float32.
Var transposed_attention(Tape& t, const Var& qkv, const AttentionWeights& weights, const Var& gate,
                         const Var& residual);

// gelu(a)·b, where a and b are the even and the odd channels of filter(x); a·b for the simple stencil.
Var gated_filter(Tape& t, const Var& x, const Filter& filter);

}  // namespace inkmend
