// A task takes 16 channels of one chunk of tiles, and stages each tile as floats, which fit the L1 cache.
#include "kernels/cpu/parallel.h"
#include "kernels/depthwise/depthwise_math.h"

namespace inkmend {
namespace {

using namespace depthwise;

// Lanes of `low` followed by `high`.
template <int... kLanes>
INK_FN Pack pick(const Pack& low, const Pack& high) {
#ifdef __clang__
  return __builtin_shufflevector(low, high, kLanes...);
#else
  return __builtin_shuffle(low, high, simd::Words{kLanes...});
#endif
}

struct Lanes {
  using Value = Pack;
  int channel;
  bool has_second_pack;

  template <class T>
  INK_FN Duo<Pack> read_both(const T* from) const {
    const Pack low = load(from), high = has_second_pack ? load(from + kPack) : Pack{};
    return {pick<0, 2, 4, 6, 8, 10, 12, 14>(low, high), pick<1, 3, 5, 7, 9, 11, 13, 15>(low, high)};
  }
  template <class T>
  INK_FN void write_both(T* to, const Duo<Pack>& v) const {
    store(to, pick<0, 8, 1, 9, 2, 10, 3, 11>(v.even, v.odd));
    if (has_second_pack) store(to + kPack, pick<4, 12, 5, 13, 6, 14, 7, 15>(v.even, v.odd));
  }
  template <class T>
  INK_FN void write_one(T* to, const Pack& value) const {
    store(to, value);
  }
};

template <class K>
struct Staged {
  using T = typename K::T;
  Duo<Pack> values[K::kHaloRows][K::kHaloColumns];
  Lanes lanes;
  const T* corner;  // of `centre`, which is read once and so needs no staging
  int pixel_stride, row_stride;

  void fill(const Depthwise& op, int image, const Tile& tile) {
    const Shape s = op.shape;
    const Lanes own = lanes;
    for (int row = 0; row < tile.rows + 2 * K::kUp; ++row) {
      for (int column = 0; column < tile.columns + 2 * K::kSide; ++column) {
        const int y = tile.top + row - K::kUp, x = tile.left + column - K::kSide;
        values[row][column] =
            y >= 0 && y < s.h && x >= 0 && x < s.w
                ? own.read_both(static_cast<const T*>(op.x) + (((image * s.h + y) * s.w + x) * s.c + own.channel))
                : Duo<Pack>{};
      }
    }
    pixel_stride = s.c * K::kCentreChannels / 2;
    row_stride = s.w * pixel_stride;
    corner = static_cast<const T*>(op.centre) +
             ((image * s.h + tile.top) * row_stride + tile.left * pixel_stride + own.channel * K::kCentreChannels / 2);
  }

  INK_FN const Duo<Pack>& x(int row, int column) const { return values[row][column]; }
  INK_FN Duo<Pack> centre_both(int row, int column) const {
    return lanes.read_both(corner + row * row_stride + column * pixel_stride);
  }
  INK_FN Pack centre_one(int row, int column) const { return load(corner + row * row_stride + column * pixel_stride); }
};

template <class K>
void run_task(const Depthwise op, int row_of_sums, int channel) {
  const int image = row_of_sums / op.chunks;
  Staged<K> staged;
  staged.lanes = {channel, channel + kPack < op.shape.c};
  Worker<K, Lanes> worker(op, staged.lanes);
  const Range tiles = tiles_of<K>(op, row_of_sums % op.chunks);
  for (int index = tiles.begin; index < tiles.end; ++index) {
    const Tile tile = tile_at<K>(op.shape, index);
    staged.fill(op, image, tile);
    for (int column = 0; column < tile.columns; ++column) worker.walk(op, image, tile, column, staged);
  }
  for (int row = 0; row < K::kSumRows; ++row) {
    staged.lanes.write_both(op.sums + (row_of_sums * K::kSumRows + row) * op.shape.c + channel,
                            worker.sums[K::tap_of_row(row)]);
  }
}

}  // namespace

void run(Cpu&, const Depthwise& op) {
  const int slices = divide_up(op.shape.c, 2 * kPack);
  with_variant(op, [&]<class K>(K) {
    parallel_for(op.shape.n * op.chunks * slices, [&](int i) { run_task<K>(op, i / slices, i % slices * 2 * kPack); });
  });
}

}  // namespace inkmend
