// Operations on images, which are float32 planes, and between images and activations.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

// The channels of one or two batches of `images` images, padded to a pack, as a network's input.
Var interleave(Tape& t, int images, const Tensor& first, const Tensor& second = {});

// Each batch of grey `pages` in turn, with the grey `scan` as a second channel, as one input of a discriminator.
Var beside_scan(Tape& t, const std::vector<Var>& pages, const Tensor& scan);

// image + the first channels of x, which has one pack a pixel.
Var add_to_image(Tape& t, const Tensor& image, const Var& x);

// sigmoid(w·x + b) as an image. `weights` is w, then b in a pack of its own.
Var sigmoid_head(Tape& t, const Var& x, Weight weights);

// mask·raw + (1 − mask)·blank.
Var fuse(Tape& t, const Var& raw, const Tensor& blank, const Tensor& mask);

}  // namespace inkmend
