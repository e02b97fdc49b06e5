// Each declares a layer's parameters under PyTorch's names, and returns them as its operation in autograd/ takes them.
#pragma once
#include "nn/parameters.h"

namespace inkmend {

// A convolution without bias, with both channel counts padded to a pack.
Weight conv_weight(const Scope& scope, int inputs, int outputs, int size, std::optional<Initial> initial = {});

// Padded likewise. The layers below take only multiples of a pack.
Weight bias_weight(const Scope& scope, int channels, Initial initial);

// For group_norm_relu and layer_norm.
Weight norm_weights(const Scope& scope, int channels);

// For sigmoid_head.
Weight head_weights(const Scope& scope, int channels);

// A 2×2 transposed convolution of stride 2 is a linear map to 4·outputs channels, then a pixel shuffle with the bias.
struct UpWeights {
  Weight matrix, bias;
  std::string name;
};
UpWeights up_weights(const Scope& scope, int inputs, int outputs);

}  // namespace inkmend
