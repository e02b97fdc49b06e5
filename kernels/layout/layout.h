// Copies between types and layouts. Bytes: each reads its inputs once, and writes its result.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// to = from, for a multiple of kPack values.
struct Convert {
  static const char* name() { return "convert"; }
  DType from_type, to_type;
  const void* from;
  void* to;
  int64_t count;

  Cost cost() const { return {count * (size_of(from_type) + size_of(to_type))}; }
};
void run(Cpu& cpu, const Convert& op);
void run(Cuda& gpu, const Convert& op);

// sum = a (+ b). Layout: NHWC, of which each may be a slice.
struct AddChannels {
  static const char* name() { return "add"; }
  DType type;
  int pixels, channels;
  Strided a, b{}, sum;

  Cost cost() const { return {(b.data ? 3 : 2) * size_of(type) * pixels * channels}; }
};
void run(Cpu& cpu, const AddChannels& op);
void run(Cuda& gpu, const AddChannels& op);

struct Planes {
  float* data = nullptr;
  int channels = 0;
};

// The channels of one or two planar images, then zeros, as one pack a pixel.
struct Interleave {
  static const char* name() { return "interleave"; }
  DType type;
  int images, area;
  Planes first, second;
  void* packed;

  Cost cost() const { return {(4 * (first.channels + second.channels) + kPack * size_of(type)) * images * area}; }
};
void run(Cpu& cpu, const Interleave& op);
void run(Cuda& gpu, const Interleave& op);

// sum = image + the first channels of `packed`, which has one pack a pixel. Interleave is its backward pass, and it
// is that of Interleave. An image without data counts as zeros.
struct AddToImage {
  static const char* name() { return "add_to_image"; }
  DType type;
  int images, area;
  const void* packed;
  Planes image;
  float* sum;

  Cost cost() const { return {((image.data ? 8 : 4) * image.channels + kPack * size_of(type)) * images * area}; }
};
void run(Cpu& cpu, const AddToImage& op);
void run(Cuda& gpu, const AddToImage& op);

}  // namespace inkmend
