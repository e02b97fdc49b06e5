// Each adds to the tape's loss. A single term of weight 0 costs nothing.
#pragma once
#include "autograd/tape.h"
#include "kernels/core/mask.h"

namespace inkmend {

// Σ m·|a − b| / max(1, Σ m). Without a mask, the mean.
void add_l1_loss(Tape& t, double weight, const Var& a, const Tensor& b, const Tensor& mask = {},
                 MaskRule rule = MaskRule::AsWeights);

// The mean binary cross-entropy of a probability against a target in [0, 1].
void add_cross_entropy_loss(Tape& t, double weight, const Var& probability, const Tensor& target);

// The mean binary cross-entropy of sigmoid(the first channel of x + bias), against 1 in the first `real` images and 0
// in the rest. x has one pack a pixel.
void add_patch_loss(Tape& t, double weight, const Var& x, Weight bias, int real);

// 1 − SSIM(x, y).
void add_ssim_loss(Tape& t, double weight, const Var& x, const Tensor& y);

// The hybrid method's whole loss in one pass each way. With fused = fuse(raw, blank, mask), or raw if there is no
// blank: L1(fused) off the structure + ssim_weight·(1 − SSIM(fused)) + field_weight·L1(raw) in the fields.
void add_form_loss(Tape& t, double ssim_weight, double field_weight, const Var& raw, const Tensor& clean,
                   const Tensor& blank, const Tensor& mask);

}  // namespace inkmend
