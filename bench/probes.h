// Operations that do one thing as fast as the device can.
#pragma once
#include "kernels/core/op.h"

namespace inkmend::bench {

// Reads a multiple of 1 MiB. It also empties the caches, and leaves them nothing to write back.
struct ReadProbe {
  static const char* name() { return "read_probe"; }
  float* data;
  int64_t bytes;

  Cost cost() const { return {bytes}; }
};
void run(Cpu& cpu, const ReadProbe& op);
void run(Cuda& gpu, const ReadProbe& op);

// Independent chains of float32 multiply-adds, in registers.
struct FmaProbe {
  static const char* name() { return "fma_probe"; }
  static constexpr int kChains = 12, kLength = 4096;
  int lanes;  // a multiple of 256
  float* sink;

  Cost cost() const { return {0, int64_t{2} * kChains * kLength * lanes}; }
};
void run(Cpu& cpu, const FmaProbe& op);
void run(Cuda& gpu, const FmaProbe& op);

// A probe stores its result only if that is this value, which the compiler cannot rule out.
constexpr float kNeverComputed = 1e38F;

}  // namespace inkmend::bench
