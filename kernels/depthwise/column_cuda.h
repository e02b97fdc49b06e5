// Fifteen weights and fifteen sums for each of eight channels do not fit a thread's registers. So a tile is staged in
// shared memory, and a thread walks down one of its columns with only an even and an odd channel. Unrolled, that walk
// loads each value once a column and keeps the window in registers.
#pragma once
#include "kernels/cuda/launch.h"
#include "kernels/depthwise/depthwise_math.h"

namespace inkmend::depthwise {

constexpr int kDuos = kStencilChannels / 2;
static_assert(kDuos * kStencilTile == kThreads);

struct Lanes {
  struct alignas(8) Floats {
    float even, odd;
  };

  static INK_FN float from_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }
  static INK_FN float read_one(const float* from) { return *from; }
  static INK_FN float read_one(const Bf16* from) { return from_bits(uint32_t{from->bits} << 16); }
  static INK_FN void write_one(float* to, float value) { *to = value; }
  static INK_FN void write_one(Bf16* to, float value) { to->bits = static_cast<uint16_t>(round_pair(value, 0)); }

  static INK_FN Duo<float> read_both(const float* from) {
    const Floats both = *reinterpret_cast<const Floats*>(from);
    return {both.even, both.odd};
  }
  static INK_FN Duo<float> read_both(const Bf16* from) {
    const uint32_t both = *reinterpret_cast<const uint32_t*>(from);
    return {from_bits(both << 16), from_bits(both & 0xFFFF0000U)};
  }
  static INK_FN void write_both(float* to, const Duo<float>& v) { *reinterpret_cast<Floats*>(to) = {v.even, v.odd}; }
  static INK_FN void write_both(Bf16* to, const Duo<float>& v) {
    *reinterpret_cast<uint32_t*>(to) = round_pair(v.even, v.odd);
  }
};

// Rows of kColumns pixels of the block's channels, in shared memory.
template <class T, int kColumns>
struct Window {
  static constexpr int kRowValues = kColumns * kStencilChannels;
  T* values;

  // The calling thread's two channels.
  INK_FN T* at(int row, int column) const {
    return values + row * kRowValues + column * kStencilChannels + thread_index() % kDuos * 2;
  }
  INK_FN Duo<float> read(int row, int column) const { return Lanes::read_both(at(row, column)); }

  // Starts copying from the pixel (top, left) on, with zeros wherever the window leaves the tensor.
  template <int kRows>
  INK_FN void stage(const void* tensor, const Shape& s, int image, int top, int left, int first_channel) const {
    constexpr int kUnit = 16 / sizeof(T), kUnitsAPixel = kStencilChannels / kUnit;
    const int channel = first_channel + thread_index() % kUnitsAPixel * kUnit;
    for (int i = thread_index(); i < kRows * kColumns * kUnitsAPixel; i += kThreads) {
      const int y = top + i / kUnitsAPixel / kColumns, x = left + i / kUnitsAPixel % kColumns;
      const bool present = y >= 0 && y < s.h && x >= 0 && x < s.w && channel < s.c;
      copy_async(values + i * kUnit,
                 static_cast<const T*>(tensor) + (present ? ((image * s.h + y) * s.w + x) * s.c + channel : 0),
                 present);
    }
  }
};

// A block takes 32 channels of one chunk of tiles. Neighbouring blocks take neighbouring channels, so that together
// they read whole pixels. A half-warp takes a column of the tile.
template <class K>
struct Column {
  using T = typename K::T;
  const Depthwise& op;
  int slices = divide_up(op.shape.c, kStencilChannels);
  int first_channel = block_x() % slices * kStencilChannels, row_of_sums = block_x() / slices;
  int image = row_of_sums / op.chunks, column = thread_index() / kDuos;
  int channel = first_channel + thread_index() % kDuos * 2;
  bool has_channels = channel < op.shape.c;
  Taps<K, float> taps;
  Duo<float> sums[K::kSums] = {};

  INK_FN explicit Column(const Depthwise& operation)
      : op(operation), taps([this](int row) {
          return Lanes::read_both(op.weights + row * op.shape.c + (has_channels ? channel : 0));
        }) {}

  INK_FN Range tiles() const { return tiles_of<K>(op, row_of_sums % op.chunks); }

  // The filter whose top left corner lies at (row, left).
  template <class Input>
  INK_FN Duo<float> filter(const Input& x, int row, int left) const {
    Duo<float> sum = taps.bias();
    INK_UNROLL for (int tap = 0; tap < K::kTaps; ++tap) {
      sum.add_product(taps.weights[tap], x.read(row + K::kUp + K::dy(tap), left + K::kSide + K::dx(tap)));
    }
    return sum;
  }

  // The gradient of `input`, from that of the filtered values around it. Also adds to the weights' gradient.
  template <class Gradients>
  INK_FN Duo<float> transpose(const Gradients& gradients, int row, const Duo<float>& input) {
    Duo<float> sum{};
    INK_UNROLL for (int tap = 0; tap < K::kTaps; ++tap) {
      const Duo<float> gradient = gradients.read(row + K::kUp - K::dy(tap), column + K::kSide - K::dx(tap));
      sum.add_product(taps.weights[tap], gradient);
      sums[tap].add_product(input, gradient);
      if constexpr (K::kSimple) {
        if (tap == K::kTaps / 2) sums[K::kTaps].add(gradient);
      }
    }
    return sum;
  }

  // Calls write(row, its place in y) down the column. y has 1/kShrink of x's channels.
  template <int kShrink = 1, class Write>
  INK_FN void walk(const Tile& tile, const Write& write) const {
    if (!has_channels || column >= tile.columns) return;
    const Shape& s = op.shape;
    T* y = static_cast<T*>(op.y) + (((image * s.h + tile.top) * s.w + tile.left + column) * s.c + channel) / kShrink;
    const int row_stride = s.w * s.c / kShrink;
    INK_GPU_UNROLL for (int row = 0; row < K::kRows; ++row, y += row_stride) {
      if (row >= tile.rows) break;
      write(row, y);
    }
  }

  // Adds the columns' sums, in the kSumFloats that held the tile.
  static constexpr int kSumFloats = K::kSums * 2 * kThreads;
  INK_FN void write_sums() const {
    INK_UNROLL for (int k = 0; k < K::kSums; ++k)
        Lanes::write_both(shared_floats() + 2 * (k * kThreads + thread_index()), sums[k]);
    __syncthreads();
    for (int i = thread_index(); i < K::kSumRows * kStencilChannels; i += kThreads) {
      const int row = i / kStencilChannels, within = i % kStencilChannels;
      const float* columns = shared_floats() + 2 * K::tap_of_row(row) * kThreads + within;
      float sum = 0;
      INK_UNROLL for (int k = 0; k < kStencilTile; ++k) sum += columns[k * kStencilChannels];
      if (first_channel + within < op.shape.c)
        op.sums[(row_of_sums * K::kSumRows + row) * op.shape.c + first_channel + within] = sum;
    }
  }
};

}  // namespace inkmend::depthwise
