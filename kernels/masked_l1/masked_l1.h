// A loss of each pixel, weighed by a mask m. Layout: float32 planes of `area` values, each cut into `chunks` chunks.
#pragma once
#include "kernels/core/mask.h"
#include "kernels/core/op.h"

namespace inkmend {

// The binary cross-entropy of a against b can stand in place of |a − b|. Its logarithms stop at −100, as PyTorch's do.
enum class Penalty { Absolute, CrossEntropy };

struct MaskedL1Input {
  int planes, area;
  const float *a, *b;
  Mask mask;
  Penalty penalty = Penalty::Absolute;

  int64_t bytes(int more_images) const { return int64_t{4} * planes * area * (2 + (mask.data ? 1 : 0) + more_images); }
};

// Σ m·|a − b| and Σ m, for AddLossTerm.
// Bytes: a, b and any mask read.
struct MaskedL1Fwd {
  static const char* name() { return "masked_l1"; }
  MaskedL1Input in;
  int chunks;
  float* sums;  // [planes × chunks, 2]

  Cost cost() const { return {in.bytes(0) + 8 * in.planes * chunks}; }
};
void run(Cpu& cpu, const MaskedL1Fwd& op);
void run(Cuda& gpu, const MaskedL1Fwd& op);

// da (+)= slope·m·sign(a − b).
// Bytes: a, b and any mask read, and da written, after being read if it adds.
struct MaskedL1Bwd {
  static const char* name() { return "masked_l1_bwd"; }
  MaskedL1Input in;
  const float* slope;
  ImageGradient da;

  Cost cost() const { return {in.bytes(da.add ? 2 : 1) + 4}; }
};
void run(Cpu& cpu, const MaskedL1Bwd& op);
void run(Cuda& gpu, const MaskedL1Bwd& op);

}  // namespace inkmend
