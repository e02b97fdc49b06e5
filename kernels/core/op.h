// What every operation's argument struct is made of. An operation has a `name()`, a `cost()`, and one `run` overload
// for each back end.
#pragma once
#include <cstdint>

#include "kernels/core/dtype.h"

namespace inkmend {

class Cpu;
class Cuda;

// Kernels move channels eight at a time, which is 16 bytes of bf16. Activations have a multiple of this many.
constexpr int kPack = 8;
// Kernels give one thread a pack of a pixel, and a block has 256 threads.
constexpr int kMaxChannels = 256 * kPack;

constexpr float kNormEpsilon = 1e-5F;

constexpr int divide_up(int count, int unit) { return count / unit + (count % unit != 0 ? 1 : 0); }
constexpr int pad_to_pack(int count) { return divide_up(count, kPack) * kPack; }

// Every tensor that an operation reads or writes, counted once a pass over it; and its matrix or stencil arithmetic.
struct Cost {
  int64_t bytes = 0, flops = 0;
};

// NHWC. A float32 image is held as planes: {images × channels, h, w, 1}.
struct Shape {
  int n = 0, h = 0, w = 0, c = 0;

  constexpr int area() const { return h * w; }
  constexpr int pixels() const { return n * h * w; }
  constexpr int packs() const { return pixels() * (c / kPack); }
  constexpr int64_t size() const { return int64_t{n} * h * w * c; }
  constexpr Shape with_channels(int channels) const { return {n, h, w, channels}; }
  bool operator==(const Shape&) const = default;
};

// Channels of consecutive pixels that lie `stride` elements apart, such as one half of a concatenation.
struct Strided {
  void* data = nullptr;
  int stride = 0;

  template <class T>
  constexpr T* at(int pixel, int channel) const {
    return static_cast<T*>(data) + (pixel * stride + channel);
  }
};

// Where an image's gradient goes, and whether another term has already written there.
struct ImageGradient {
  float* data = nullptr;
  bool add = false;
};

// One row of `sums` for each chunk of work. A later operation adds the rows in a fixed order, so results repeat.
struct Partials {
  float* sums = nullptr;
  int rows = 0;
};

struct Range {
  int begin, end;
};

// Part `index` of `count` items cut into `parts` nearly equal parts.
constexpr Range part_of(int count, int parts, int index) {
  const int base = count / parts, extra = count % parts;
  const int begin = index * base + (index < extra ? index : extra);
  return {begin, begin + base + (index < extra ? 1 : 0)};
}

}  // namespace inkmend
