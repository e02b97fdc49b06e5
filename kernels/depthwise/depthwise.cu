// A block takes 32 channels of one chunk of tiles. Neighbouring blocks take neighbouring channels, so that together
// they read whole pixels. A half-warp takes a column of the tile.
#include "kernels/cuda/launch.h"
#include "kernels/depthwise/depthwise_math.h"

namespace inkmend {
namespace {

using namespace depthwise;
constexpr int kDuos = kStencilChannels / 2;
static_assert(kDuos * kStencilTile == kThreads);

struct Lanes {
  using Value = float;
  struct alignas(8) Floats {
    float even, odd;
  };
  int channel;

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

// Copies a window of kChannels channels, with zeros wherever it leaves the tensor.
template <int kRows, int kColumns, int kChannels, class T>
INK_FN void stage(T* to, const void* tensor, const Shape& s, int image, int top, int left, int first_channel) {
  constexpr int kUnit = 16 / sizeof(T), kUnitsAPixel = kChannels / kUnit, kUnits = kRows * kColumns * kUnitsAPixel;
  const int channel = first_channel + thread_index() % kUnitsAPixel * kUnit;
  for (int i = thread_index(); i < kUnits; i += kThreads) {
    const int y = top + i / kUnitsAPixel / kColumns, x = left + i / kUnitsAPixel % kColumns;
    const bool present = y >= 0 && y < s.h && x >= 0 && x < s.w && channel < s.c;
    copy_async(to + i * kUnit,
               static_cast<const T*>(tensor) + (present ? ((image * s.h + y) * s.w + x) * s.c + channel : 0), present);
  }
}

template <class K>
struct Staged {
  using T = typename K::T;
  static constexpr int kHaloValues = K::kHaloRows * K::kHaloColumns * kStencilChannels;
  static constexpr int kCentreWidth = K::kCentreChannels * kDuos;
  static constexpr int kFloats = (kHaloValues + K::kRows * kStencilTile * kCentreWidth) * sizeof(T) / sizeof(float);
  T* values;
  int duo;

  INK_FN void fill(const Depthwise& op, int image, const Tile& tile, int first_channel) const {
    const Shape& s = op.shape;
    stage<K::kHaloRows, K::kHaloColumns, kStencilChannels>(values, op.x, s, image, tile.top - K::kUp,
                                                           tile.left - K::kSide, first_channel);
    if constexpr (kCentreWidth > 0) {
      stage<K::kRows, kStencilTile, kCentreWidth>(values + kHaloValues, op.centre,
                                                  {s.n, s.h, s.w, s.c * K::kCentreChannels / 2}, image, tile.top,
                                                  tile.left, first_channel * K::kCentreChannels / 2);
    }
    wait_for_copies();
  }

  INK_FN const T* centre(int row, int column) const {
    return values + kHaloValues + (row * kStencilTile + column) * kCentreWidth + duo * K::kCentreChannels;
  }
  INK_FN Duo<float> x(int row, int column) const {
    return Lanes::read_both(values + (row * K::kHaloColumns + column) * kStencilChannels + 2 * duo);
  }
  INK_FN Duo<float> centre_both(int row, int column) const { return Lanes::read_both(centre(row, column)); }
  INK_FN float centre_one(int row, int column) const { return Lanes::read_one(centre(row, column)); }
};

// Adds the columns' sums, in the memory that held the tile.
template <class K>
INK_FN void write_sums(const Depthwise& op, const Duo<float> (&sums)[K::kSums], int row_of_sums, int first_channel) {
  static_assert(K::kSums * 2 * kThreads <= Staged<K>::kFloats);
  INK_UNROLL for (int k = 0; k < K::kSums; ++k)
      Lanes::write_both(shared_floats() + 2 * (k * kThreads + thread_index()), sums[k]);
  __syncthreads();
  for (int i = thread_index(); i < K::kSumRows * kStencilChannels; i += kThreads) {
    const int row = i / kStencilChannels, channel = i % kStencilChannels;
    const float* columns = shared_floats() + 2 * K::tap_of_row(row) * kThreads + channel;
    float sum = 0;
    INK_UNROLL for (int column = 0; column < kStencilTile; ++column) sum += columns[column * kStencilChannels];
    if (first_channel + channel < op.shape.c)
      op.sums[(row_of_sums * K::kSumRows + row) * op.shape.c + first_channel + channel] = sum;
  }
}

template <class K>
__global__ void __launch_bounds__(kThreads, K::kTaps + K::kSums > 10 ? 2 : 3) depthwise_kernel(const Depthwise op) {
  const int slices = divide_up(op.shape.c, kStencilChannels), first_channel = block_x() % slices * kStencilChannels;
  const int row_of_sums = block_x() / slices, image = row_of_sums / op.chunks;
  const int duo = thread_index() % kDuos, column = thread_index() / kDuos;
  const bool has_channels = first_channel + 2 * duo < op.shape.c;
  const Staged<K> staged{reinterpret_cast<typename K::T*>(shared_floats()), duo};
  Worker<K, Lanes> worker(op, {has_channels ? first_channel + 2 * duo : 0});

  const Range tiles = tiles_of<K>(op, row_of_sums % op.chunks);
  for (int index = tiles.begin; index < tiles.end; ++index) {
    const Tile tile = tile_at<K>(op.shape, index);
    staged.fill(op, image, tile, first_channel);
    __syncthreads();
    if (has_channels && column < tile.columns) worker.walk(op, image, tile, column, staged);
    __syncthreads();
  }
  if constexpr (K::kSumRows > 0) write_sums<K>(op, worker.sums, row_of_sums, first_channel);
}

}  // namespace

void run(Cuda& gpu, const Depthwise& op) {
  const int blocks = divide_up(op.shape.c, kStencilChannels) * op.shape.n * op.chunks;
  with_variant(op, [&]<class K>(K) {
    launch(gpu, depthwise_kernel<K>, {.x = blocks, .shared_floats = Staged<K>::kFloats}, op);
  });
}

}  // namespace inkmend
