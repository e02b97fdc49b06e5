// What the perceptual measures do with a network's features, beside convolving them. All is dense NHWC float32.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

enum class Pooling {
  Max,  // of 2×2; an odd last row or column is dropped
  L2,   // √(1e-12 + the squares, zero-padded and filtered by [1 2 1]ᵀ[1 2 1] / 16) at every second pixel
};

constexpr Shape halved(Shape s, Pooling pooling) {
  const int rounding = pooling == Pooling::L2 ? 1 : 0;
  return {s.n, (s.h + rounding) / 2, (s.w + rounding) / 2, s.c};
}

// y = pooling(x).
// Bytes: x read, and a quarter as many written.
struct Halve {
  Pooling pooling;
  Shape shape;
  const float* x;
  float* y;

  const char* name() const { return pooling == Pooling::Max ? "max_pool" : "l2_pool"; }
  Cost cost() const { return {4 * (shape.size() + halved(shape, pooling).size())}; }
};
void run(Cpu& cpu, const Halve& op);
void run(Cuda& gpu, const Halve& op);

// The same rectangle of two images, a and b, that follow each other in memory.
struct FeatureWindow {
  const float* features;
  Shape shape;  // n is 2
  Range rows, columns;

  constexpr int height() const { return rows.end - rows.begin; }
  constexpr int width() const { return columns.end - columns.begin; }
  constexpr const float* at(int image, int row, int column) const {
    return features + ((image * shape.h + rows.begin + row) * shape.w + columns.begin + column) * shape.c;
  }
  int64_t bytes() const { return int64_t{8} * height() * width() * shape.c; }
};

// For each pixel, Σ weight · (a / (|a| + 1e-10) − b / (|b| + 1e-10))² over the channels.
// Bytes: both windows read twice.
struct UnitDistance {
  static const char* name() { return "unit_distance"; }
  FeatureWindow window;
  const float* weights;
  float* distances;  // [height, width]

  Cost cost() const { return {2 * window.bytes() + 4 * (window.shape.c + int64_t{window.height()} * window.width())}; }
};
void run(Cpu& cpu, const UnitDistance& op);
void run(Cuda& gpu, const UnitDistance& op);

// For each row and channel: the means of a and b and, with those taken off, the means of a² + b² and of a·b. Two
// passes, so that blank paper does not cancel.
// Bytes: both windows read twice.
struct RowMoments {
  static const char* name() { return "row_moments"; }
  static constexpr int kMoments = 4;
  FeatureWindow window;
  float* moments;  // [height, kMoments, channels]

  Cost cost() const { return {2 * window.bytes() + int64_t{4} * window.height() * kMoments * window.shape.c}; }
};
void run(Cpu& cpu, const RowMoments& op);
void run(Cuda& gpu, const RowMoments& op);

}  // namespace inkmend
