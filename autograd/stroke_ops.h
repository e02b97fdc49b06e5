// The operations that DocRestormer adds to Restormer.
#pragma once
#include "autograd/tape.h"

namespace inkmend {

// The nine samples of a deformable 3×3 convolution, side by side, for `linear`. The bias is that of the offsets.
Var deform_samples(Tape& t, const Var& x, const Var& offsets, Weight bias);

// A grey image, average-pooled to the height and width of `like`, as a network's input.
Var pool_image(Tape& t, const Var& image, const Shape& like);

// x·(1 + α·tanh(scale)) + α·shift, where [scale, shift] = affine + bias.
Var modulate(Tape& t, const Var& x, const Var& affine, Weight bias, float alpha);

// 1 + α·tanh(W·mean(e) + b), as [images, padded heads]. `weights` is W as [16, padded heads], then b.
Var head_gate(Tape& t, const Var& e, Weight weights, float alpha);

// One plane for each of the `images` images of `clean`.
Tensor stroke_target(Tape& t, const Tensor& clean, int images);

}  // namespace inkmend
