// The parts of the stroke prior's adapter that are no convolution.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// The mean of each factor × factor square of a grey image, as the first channel of a pack. `shape` is the result's.
// Bytes: the image read, and a pack written a square.
struct PoolImage {
  static const char* name() { return "pool_image"; }
  DType type;
  Shape shape;
  int factor;
  const float* image;
  void* pooled;

  Cost cost() const { return {(4 * factor * factor + kPack * size_of(type)) * shape.pixels()}; }
};
void run(Cpu& cpu, const PoolImage& op);
void run(Cuda& gpu, const PoolImage& op);

// dimage (+)= the first channel of the gradient / factor², over its square.
// Bytes: as forwards, and the image again if it adds.
struct PoolImageBwd {
  static const char* name() { return "pool_image_bwd"; }
  PoolImage forward;  // with the gradient in `pooled`
  ImageGradient dimage;

  Cost cost() const { return {(dimage.add ? 2 : 1) * forward.cost().bytes}; }
};
void run(Cpu& cpu, const PoolImageBwd& op);
void run(Cuda& gpu, const PoolImageBwd& op);

// y = x·(1 + α·tanh(scale)) + α·shift, where [scale, shift] = affine + bias. Given dy, it writes dx to y instead, and
// the gradient of `affine`. Layout: dense NHWC.
// Bytes: four times x's forwards, and six times backwards.
struct Modulate {
  DType type;
  Shape shape;
  float alpha;
  const void *x, *affine;
  const float* bias;
  void* y;
  Strided dy{};
  void* daffine = nullptr;

  const char* name() const { return dy.data ? "modulate_bwd" : "modulate"; }
  Cost cost() const { return {(dy.data ? 6 : 4) * shape.size() * size_of(type) + 8 * shape.c}; }
};
void run(Cpu& cpu, const Modulate& op);
void run(Cuda& gpu, const Modulate& op);

constexpr int kEmbeddingChannels = 16;

// gate[image, head] = 1 + α·tanh(W·mean(e) + b). Heads are padded to a pack. `weights` is W as [16, heads], then b.
// Bytes: a few rows an image, so the launch sets the speed.
struct HeadGate {
  static const char* name() { return "head_gate"; }
  Shape shape;  // of e
  int padded_heads;
  float alpha;
  const float* channel_sums;  // of e, [images × chunks, 16]
  int chunks;
  const float* weights;
  float *means, *gate;

  int64_t weights_bytes() const { return int64_t{4} * (shape.c + 1) * padded_heads; }
  Cost cost() const { return {int64_t{4} * shape.n * ((chunks + 1) * shape.c + padded_heads) + weights_bytes()}; }
};
void run(Cpu& cpu, const HeadGate& op);
void run(Cuda& gpu, const HeadGate& op);

// With g = dgate·α·(1 − tanh²): dW = mean(e)·gᵀ, db = g, and de = W·g / pixels at every pixel, in dense NHWC.
// Bytes: de written.
struct HeadGateBwd {
  static const char* name() { return "head_gate_bwd"; }
  HeadGate forward;
  DType type;
  const float* dgate;
  float* dweights;  // a row an image
  float* dmeans;    // [images, 16], between the two launches
  void* de;

  Cost cost() const {
    const Shape& s = forward.shape;
    return {s.size() * size_of(type) + (s.n + 1) * forward.weights_bytes() +
            4 * s.n * (3 * s.c + forward.padded_heads)};
  }
};
void run(Cpu& cpu, const HeadGateBwd& op);
void run(Cuda& gpu, const HeadGateBwd& op);

}  // namespace inkmend
