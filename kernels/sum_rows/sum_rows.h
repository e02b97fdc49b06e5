// The second half of every reduction: adding the chunks' partial sums in a fixed order.
// Layout: partial sums are float32 rows.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// sums[column] = Σ partials[row, column], for a multiple of kPack columns.
// Bytes: each row read, and one written.
struct SumRows {
  static const char* name() { return "sum_rows"; }
  Partials partials;
  int columns;
  float* sums;

  Cost cost() const { return {int64_t{4} * (partials.rows + 1) * columns}; }
};
void run(Cpu& cpu, const SumRows& op);
void run(Cuda& gpu, const SumRows& op);

// sums[image] = factor·Σ parts[image, split], rounded to `type`; each has `count` values.
// Bytes: each part read, and one written an image.
struct SumSplits {
  static const char* name() { return "sum_splits"; }
  DType type;
  int images, splits, count;
  const float* parts;
  void* sums;
  float factor = 1;

  Cost cost() const { return {(4 * splits + size_of(type)) * images * count}; }
};
void run(Cpu& cpu, const SumSplits& op);
void run(Cuda& gpu, const SumSplits& op);

// The first half, for the channels of a dense activation: sums[chunk, channel] = Σ x over the chunk's pixels.
// Bytes: x read once, and `times`.
struct SumChannels {
  static const char* name() { return "sum_channels"; }
  DType type;
  Shape shape;
  const void* x;
  int chunks;                   // of each image
  float* sums;                  // [images × chunks, channels]
  const void* times = nullptr;  // if given, the sums are of x·times

  Cost cost() const {
    return {(times ? 2 : 1) * shape.size() * size_of(type) + int64_t{4} * shape.n * chunks * shape.c};
  }
  constexpr Range pixels(int row) const {
    const Range part = part_of(shape.area(), chunks, row % chunks);
    return {row / chunks * shape.area() + part.begin, row / chunks * shape.area() + part.end};
  }
};
void run(Cpu& cpu, const SumChannels& op);
void run(Cuda& gpu, const SumChannels& op);

// From rows of (numerator, denominator): loss (+)= weight · Σ numerator / max(1, Σ denominator). `slope` gets the
// derivative of the loss by the numerator, for the term's backward pass.
// Bytes: 8 a row, so the launch sets the speed.
struct AddLossTerm {
  static const char* name() { return "loss_term"; }
  Partials partials;
  float weight;
  bool first;
  float *loss, *slope;

  Cost cost() const { return {int64_t{8} * partials.rows + 12}; }
  constexpr void finish(float numerator, float denominator) const {
    *slope = weight / (denominator > 1 ? denominator : 1);
    *loss = (first ? 0 : *loss) + *slope * numerator;
  }
};
void run(Cpu& cpu, const AddLossTerm& op);
void run(Cuda& gpu, const AddLossTerm& op);

// The same rows summed to one, which is what the ranks exchange.
// Bytes: 8 a row.
struct SumLossRows {
  static const char* name() { return "loss_rows"; }
  Partials partials;
  float* row;

  Cost cost() const { return {int64_t{8} * (partials.rows + 1)}; }
  constexpr void finish(float numerator, float denominator) const {
    row[0] = numerator;
    row[1] = denominator;
  }
};
void run(Cpu& cpu, const SumLossRows& op);
void run(Cuda& gpu, const SumLossRows& op);

}  // namespace inkmend
