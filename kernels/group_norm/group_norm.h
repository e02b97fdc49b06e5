// y = relu(GroupNorm(x)), and optionally its 2×2 max-pool. Each direction is two passes: one sums, one writes.
// Layout: x and dx are dense NHWC; `affine` is [weight, bias] × channels. Each image is cut into `chunks` chunks.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

constexpr int kGroups = 8;

// One chunk's share of one group.
struct alignas(16) GroupMoments {
  float count, mean, squares;  // the last is Σ (x − mean)²
};

struct GroupScale {
  float mean, inverse_deviation;
};

struct GroupNormInput {
  DType type;
  Shape shape;
  const void* x;
  const float* affine;
  GroupScale* scales;  // [images, groups]: written forwards, read backwards
  int chunks;

  int64_t bytes() const { return shape.size() * size_of(type); }
  int64_t affine_bytes() const { return int64_t{8} * shape.c; }
  // The weights, the scales, and each chunk's `slot` bytes a group, which one pass writes and the other reads.
  int64_t small_bytes(int64_t slot) const { return affine_bytes() + shape.n * kGroups * (8 + 2 * chunks * slot); }
};

// y = relu((x − mean) / √(variance + ε) · weight + bias), with the statistics of each group of each image.
// Bytes: x read twice, and y and any pool written.
struct GroupNormFwd {
  static const char* name() { return "group_norm"; }
  GroupNormInput in;
  GroupMoments* moments;  // [images, chunks, groups], for the second pass
  Strided y;
  void* pooled;  // dense, or null

  Cost cost() const { return {3 * in.bytes() + (pooled ? in.bytes() / 4 : 0) + in.small_bytes(sizeof(GroupMoments))}; }
};
void run(Cpu& cpu, const GroupNormFwd& op);
void run(Cuda& gpu, const GroupNormFwd& op);

// With x̂ the standardised x, g = weight · the gradient before the ReLU, and means over each group:
//     dx = (g − mean(g) − x̂·mean(g·x̂)) / √(variance + ε)
// Recomputes the ReLU's and the pool's choices from x. Of equal maxima, the first in row order gets the gradient.
// Bytes: x, dy and any dpooled read twice, and dx written.
struct GroupNormBwd {
  static const char* name() { return "group_norm_bwd"; }
  GroupNormInput in;
  Strided dy;
  const void* dpooled;
  float* daffine;     // [images × chunks, 2, channels], for SumRows
  float* group_sums;  // [images, chunks, groups, 2], for the second pass
  void* dx;

  Cost cost() const {
    return {5 * in.bytes() + (dpooled ? in.bytes() / 2 : 0) + in.small_bytes(8) +
            in.shape.n * in.chunks * in.affine_bytes()};
  }
};
void run(Cpu& cpu, const GroupNormBwd& op);
void run(Cuda& gpu, const GroupNormBwd& op);

}  // namespace inkmend
