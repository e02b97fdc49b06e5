// The binary cross-entropy of a discriminator's verdicts, for AddLossTerm. It is taken from their logits, so a verdict
// that is sure and wrong keeps its gradient.
// Layout: x and dx have one pack a patch, whose first lane plus the bias is the logit.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

struct Verdicts {
  DType type;
  int patches, real;  // the first `real` patches should be called real, and the rest fake
  const void* x;
  const float* bias;

  int64_t bytes() const { return int64_t{patches} * kPack * size_of(type); }
};

// Σ log(1 + exp(∓logit)), with − for the real patches.
// Bytes: x read.
struct PatchLossFwd {
  static const char* name() { return "patch_loss"; }
  Verdicts in;
  Partials sums;  // [rows, 2]: the sum of the losses, and their number

  Cost cost() const { return {in.bytes() + 8 * sums.rows + 4}; }
};
void run(Cpu& cpu, const PatchLossFwd& op);
void run(Cuda& gpu, const PatchLossFwd& op);

// dx = slope·(sigmoid(logit) − label).
// Bytes: x read, and dx written.
struct PatchLossBwd {
  static const char* name() { return "patch_loss_bwd"; }
  Verdicts in;
  const float* slope;
  void* dx;

  Cost cost() const { return {2 * in.bytes() + 8}; }
};
void run(Cpu& cpu, const PatchLossBwd& op);
void run(Cuda& gpu, const PatchLossBwd& op);

}  // namespace inkmend
