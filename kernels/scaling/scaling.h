// Products of a tensor with a factor for each channel, or with its own other half. Layout: dense NHWC.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// y = x·scale + shift_factor·shift. Both have `type` and may be null. They are [images, channels] if `per_image`, and
// otherwise [channels].
// Bytes: x read, and y written.
struct ScaleChannels {
  static const char* name() { return "scale_channels"; }
  DType type;
  Shape shape;
  const void *x, *scale, *shift;
  void* y;
  bool per_image = true;
  float shift_factor = 1;

  Cost cost() const {
    const int rows = ((scale ? 1 : 0) + (shift ? 1 : 0)) * (per_image ? shape.n : 1);
    return {(2 * shape.size() + int64_t{rows} * shape.c) * size_of(type)};
  }
};
void run(Cpu& cpu, const ScaleChannels& op);
void run(Cuda& gpu, const ScaleChannels& op);

// result = a·b, where a and b are the first and the second half of x's channels; or, given dy, the gradient of x.
// Bytes: x and any dy read, and the result written.
struct SimpleGate {
  DType type;
  Shape shape;  // of a·b
  const void *x, *dy;
  void* result;

  const char* name() const { return dy ? "simple_gate_bwd" : "simple_gate"; }
  Cost cost() const { return {(dy ? 5 : 3) * shape.size() * size_of(type)}; }
};
void run(Cpu& cpu, const SimpleGate& op);
void run(Cuda& gpu, const SimpleGate& op);

// scale·(matrix·x + bias), where `matrix` is [outputs, inputs] and the others are [outputs].
struct ScaledMap {
  int outputs, inputs;
  const float *matrix, *bias, *scale;

  int values() const { return outputs * (inputs + 1); }
};

// scale·matrix and scale·bias, rounded to `type`. So the activations never meet the scale.
// Bytes: the map read and written.
struct FoldScale {
  static const char* name() { return "fold_scale"; }
  ScaledMap map;
  DType type;
  void *matrix, *bias;

  Cost cost() const { return {(4 + size_of(type)) * map.values() + 4 * map.outputs}; }
};
void run(Cpu& cpu, const FoldScale& op);
void run(Cuda& gpu, const FoldScale& op);

// Turns the gradients of the folded matrix and bias into those of the map's own, in place, and writes the scale's:
//     dscale = Σ over a row of dmatrix·matrix + dbias·bias      dmatrix ·= scale      dbias ·= scale
// Bytes: the map read, and its gradient read and written.
struct FoldScaleBwd {
  static const char* name() { return "fold_scale_bwd"; }
  ScaledMap map;
  float *dmatrix, *dbias, *dscale;

  Cost cost() const { return {int64_t{12} * map.values() + 8 * map.outputs}; }
};
void run(Cpu& cpu, const FoldScaleBwd& op);
void run(Cuda& gpu, const FoldScaleBwd& op);

}  // namespace inkmend
