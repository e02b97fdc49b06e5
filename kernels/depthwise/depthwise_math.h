// Fifteen weights and fifteen sums for each of eight channels do not fit a GPU thread's registers. So a tile is staged
// in fast memory, and a worker walks down one of its columns with only an even and an odd channel (on a CPU, eight of
// each). Unrolled, that walk loads each value once a column and keeps the window in registers.
#pragma once
#include "kernels/core/activations.h"
#include "kernels/depthwise/depthwise.h"

namespace inkmend::depthwise {

template <class V>
struct Duo {
  V even, odd;

  INK_FN void add(const Duo& other) { even += other.even, odd += other.odd; }
  INK_FN void add_product(const Duo& a, const Duo& b) { even += a.even * b.even, odd += a.odd * b.odd; }
};

template <DepthwisePass kWhich, Stencil kShape, class Element>
struct Variant {
  using T = Element;
  static constexpr DepthwisePass kPass = kWhich;
  static constexpr int kTaps = tap_count(kShape), kWeightRows = weight_rows(kShape);
  static constexpr bool kAddsIdentity = kShape == Stencil::Tall;
  static constexpr int kUp = kShape == Stencil::Square ? 1 : 2, kSide = kShape == Stencil::Cross ? 2 : 1;
  static constexpr int kRows = 32 / sizeof(T);  // so that a tile fits 48 KB in either type
  static constexpr int kHaloRows = kRows + 2 * kUp, kHaloColumns = kStencilTile + 2 * kSide;
  // How many channels `centre` has for every two of x.
  static constexpr int kCentreChannels = kPass == DepthwisePass::Gradient       ? 2
                                         : kPass == DepthwisePass::GateGradient ? 1
                                                                                : 0;
  static constexpr int kSums = kPass == DepthwisePass::Gradient ? kTaps : 1;
  static constexpr int kSumRows = kPass == DepthwisePass::Gradient ? kWeightRows
                                  : kPass == DepthwisePass::Filter ? 1
                                                                   : 0;

  static constexpr int dy(int tap) {
    return kShape != Stencil::Cross ? tap / 3 - kUp : tap < 5 ? 0 : tap < 7 ? tap - 7 : tap - 6;
  }
  static constexpr int dx(int tap) { return kShape != Stencil::Cross ? tap % 3 - 1 : tap < 5 ? tap - 2 : 0; }
  static constexpr int tap_of_row(int row) {
    if (kShape == Stencil::Cross) return row < 7 ? row : row == 7 ? 2 : row - 1;
    return row < 15 ? row : row - 12;
  }
};

struct Tile {
  int top, left, rows, columns;  // the last two stop at the image's edge
};

template <class K>
INK_FN Range tiles_of(const Depthwise& op, int chunk) {
  return part_of(divide_up(op.shape.h, K::kRows) * divide_up(op.shape.w, kStencilTile), op.chunks, chunk);
}

template <class K>
INK_FN Tile tile_at(const Shape& s, int index) {
  const int across = divide_up(s.w, kStencilTile), top = index / across * K::kRows,
            left = index % across * kStencilTile;
  return {top, left, s.h - top < K::kRows ? s.h - top : K::kRows,
          s.w - left < kStencilTile ? s.w - left : kStencilTile};
}

// `Lanes` reads and writes a worker's channels in memory: both halves of a Duo, or one value for each Duo.
template <class K, class Lanes>
struct Worker {
  using V = typename Lanes::Value;
  using T = typename K::T;
  Lanes lanes;
  Duo<V> weights[K::kTaps] = {}, sums[K::kSums] = {};

  INK_FN Worker(const Depthwise& op, const Lanes& own) : lanes(own) {
    INK_UNROLL for (int row = 0; row < K::kWeightRows; ++row) {
      weights[K::tap_of_row(row)].add(lanes.read_both(op.weights + row * op.shape.c + lanes.channel));
    }
    if constexpr (K::kAddsIdentity) weights[K::kTaps / 2].add({V{} + 1.0F, V{} + 1.0F});
  }

  // `staged` gives x at (row, column) of the tile, halo included, and `centre` there.
  template <class Staged>
  INK_FN void walk(const Depthwise& op, int image, const Tile& tile, int column, const Staged& staged) {
    constexpr bool kTransposed = K::kPass == DepthwisePass::Gradient;
    constexpr int kShrink = K::kPass == DepthwisePass::Gate ? 2 : 1;
    const int pixel = (image * op.shape.h + tile.top) * op.shape.w + tile.left + column;
    T* y = static_cast<T*>(op.y) + (pixel * op.shape.c + lanes.channel) / kShrink;
    const int row_stride = op.shape.w * op.shape.c / kShrink;
    INK_GPU_UNROLL for (int row = 0; row < K::kRows; ++row, y += row_stride) {
      if (row >= tile.rows) break;
      Duo<V> sum{}, centre{};
      if constexpr (kTransposed) centre = staged.centre_both(row, column);
      INK_UNROLL for (int tap = 0; tap < K::kTaps; ++tap) {
        const int sign = kTransposed ? -1 : 1;
        const Duo<V>& x = staged.x(row + K::kUp + sign * K::dy(tap), column + K::kSide + sign * K::dx(tap));
        sum.add_product(weights[tap], x);
        if constexpr (kTransposed) sums[tap].add_product(centre, x);
      }
      if constexpr (K::kPass == DepthwisePass::Filter) sums[0].add_product(sum, sum);
      if constexpr (K::kPass == DepthwisePass::GateGradient) {
        Gelu<V> gelu(sum.even);
        const V dy = staged.centre_one(row, column);
        sum = {dy * sum.odd * gelu.slope, dy * gelu.value};
      }
      if constexpr (K::kPass == DepthwisePass::Gate) {
        lanes.write_one(y, Gelu<V>(sum.even).value * sum.odd);
      } else {
        lanes.write_both(y, sum);
      }
    }
  }
};

template <DepthwisePass kPass, Stencil kShape, class Body>
void offer(const Depthwise& op, const Body& body) {
  if (op.pass != kPass || op.stencil != kShape) return;
  with_type(op.type, [&]<class T>(T) { body(Variant<kPass, kShape, T>{}); });
}

// Calls `body` with the Variant that `op` asks for. The cross is never gated, and the tall stencil always is.
template <class Body>
void with_variant(const Depthwise& op, const Body& body) {
  offer<DepthwisePass::Filter, Stencil::Square>(op, body);
  offer<DepthwisePass::Filter, Stencil::Cross>(op, body);
  offer<DepthwisePass::Gate, Stencil::Square>(op, body);
  offer<DepthwisePass::Gate, Stencil::Tall>(op, body);
  offer<DepthwisePass::GateGradient, Stencil::Square>(op, body);
  offer<DepthwisePass::GateGradient, Stencil::Tall>(op, body);
  offer<DepthwisePass::Gradient, Stencil::Square>(op, body);
  offer<DepthwisePass::Gradient, Stencil::Cross>(op, body);
  offer<DepthwisePass::Gradient, Stencil::Tall>(op, body);
}

}  // namespace inkmend::depthwise
