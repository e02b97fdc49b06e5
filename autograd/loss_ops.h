// Each adds `weight` times a term to the tape's loss. A term of weight 0 costs nothing.
#pragma once
#include "autograd/tape.h"
#include "kernels/core/mask.h"

namespace inkmend {

// Σ m·|a − b| / max(1, Σ m). Without a mask, the mean.
void add_l1_loss(Tape& t, double weight, const Var& a, const Tensor& b, const Tensor& mask = {},
                 MaskRule rule = MaskRule::AsWeights);

// The mean binary cross-entropy of a probability against a target in [0, 1].
void add_cross_entropy_loss(Tape& t, double weight, const Var& probability, const Tensor& target);

// 1 − SSIM(x, y).
void add_ssim_loss(Tape& t, double weight, const Var& x, const Tensor& y);

}  // namespace inkmend
