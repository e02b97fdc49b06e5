// Template fusion. Layout: `count` float32 values each, m in [0, 1].
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// fused = m·raw + (1 − m)·blank.
// Bytes: 12 read and 4 written a value.
struct FusionFwd {
  static const char* name() { return "fusion"; }
  int count;
  const float *raw, *blank, *mask;
  float* fused;

  Cost cost() const { return {int64_t{16} * count}; }
};
void run(Cpu& cpu, const FusionFwd& op);
void run(Cuda& gpu, const FusionFwd& op);

// draw (+)= m·dfused.
// Bytes: 8 read a value, or 12 if it adds, and 4 written.
struct FusionBwd {
  static const char* name() { return "fusion_bwd"; }
  int count;
  const float *mask, *dfused;
  ImageGradient draw;

  Cost cost() const { return {int64_t{draw.add ? 16 : 12} * count}; }
};
void run(Cpu& cpu, const FusionBwd& op);
void run(Cuda& gpu, const FusionBwd& op);

}  // namespace inkmend
