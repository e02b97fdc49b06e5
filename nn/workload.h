// What a model asks of a device, and stand-in pages to time it on.
#pragma once
#include "kernels/core/backend.h"
#include "nn/trainer.h"

namespace inkmend {

struct FlatBuffers;

// What restoring one tile would launch. Nothing is allocated or run.
std::vector<Launch> restoring_launches(Device& device, const Network& network, const FlatBuffers& weights, int height,
                                       int width);

struct Arithmetic {
  int64_t parameters = 0, flops = 0;
};

// Of restoring one square tile, as papers count it: two FLOPs for each multiply-add of a convolution, a linear layer or
// attention. The launches do a little more on padded channels, and a little less by folding attention's products.
Arithmetic count_arithmetic(const ModelSpec& spec, int side);

// Pages of noise for a model, since zeros run faster than real data does.
PagePool noise_pages(Device& device, const Signature& signature, int patch);

// Weights, gradients, moments and activations.
int64_t training_bytes(const Model& model, const Trainer& trainer);

}  // namespace inkmend
