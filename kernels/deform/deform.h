// The sampling half of a 3×3 deformable convolution; a matrix product does the rest. For each pixel and tap, `columns`
// gets x at the tap's place plus its offset: bilinear, zero outside the image, with float32 coordinates. At a whole
// position, the derivative is the right-hand one.
// Layout: dense NHWC. `offsets` and `bias` hold (dy, dx) for each tap in row order.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

constexpr int kDeformTaps = 9;
constexpr int kOffsetChannels = pad_to_pack(2 * kDeformTaps);

// Bytes: x and the offsets read, and nine times x's written.
struct DeformFwd {
  static const char* name() { return "deform"; }
  DType type;
  Shape shape;
  const void *x, *offsets;
  const float* bias;
  void* columns;  // [pixels, taps, channels]

  int64_t offsets_bytes() const { return kOffsetChannels * (size_of(type) * shape.pixels() + 4); }
  Cost cost() const { return {(kDeformTaps + 1) * shape.size() * size_of(type) + offsets_bytes()}; }
};
void run(Cpu& cpu, const DeformFwd& op);
void run(Cuda& gpu, const DeformFwd& op);

// dx = each column's gradient, shared among its four pixels; doffsets = Σ that gradient · the sample's slopes.
// Bytes: two passes over the columns; the sums are cleared, added to, and read.
struct DeformBwd {
  static const char* name() { return "deform_bwd"; }
  DeformFwd forward;  // with the gradient in `columns`
  void* sums;         // 8 bytes for each value of x, to scatter into
  void *dx, *doffsets;

  Cost cost() const { return {2 * forward.cost().bytes + forward.offsets_bytes() + 32 * forward.shape.size()}; }
};
void run(Cpu& cpu, const DeformBwd& op);
void run(Cuda& gpu, const DeformBwd& op);

}  // namespace inkmend
