// A worker takes an even and an odd channel (on a CPU, a register of each) of one chunk of tiles. Tiles are numbered
// down each strip of the image, so that a tile can hand its last rows to the next.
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
  static constexpr bool kAddsIdentity = kShape == Stencil::Tall, kSimple = kShape == Stencil::Simple;
  static constexpr int kTerms = kTaps + bias_rows(kShape);  // the bias follows the taps
  static constexpr int kUp = kShape == Stencil::Square || kSimple ? 1 : 2, kSide = kShape == Stencil::Cross ? 2 : 1;
  static constexpr bool kGateGradient = kPass == DepthwisePass::GateGradient;
  // So that a tile fits 48 KB in either type.
  static constexpr int kRows = sizeof(T) == 2 ? 16 : kGateGradient ? 4 : 8;
  static constexpr int kHaloRows = kRows + 2 * kUp, kHaloColumns = kStencilTile + 2 * kSide;
  static constexpr int kSumRows = sum_rows(kPass, kShape), kSums = kSumRows > 1 ? kTerms : 1;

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
  const int down = divide_up(s.h, K::kRows), top = index % down * K::kRows, left = index / down * kStencilTile;
  return {top, left, s.h - top < K::kRows ? s.h - top : K::kRows,
          s.w - left < kStencilTile ? s.w - left : kStencilTile};
}

// The branches' weights as one filter. `read` gives the worker's channels of a row of them.
template <class K, class V>
struct Taps {
  Duo<V> weights[K::kTerms] = {};

  template <class Read>
  INK_FN explicit Taps(const Read& read) {
    INK_UNROLL for (int row = 0; row < K::kWeightRows; ++row) weights[K::tap_of_row(row)].add(read(row));
    if constexpr (K::kAddsIdentity) weights[K::kTaps / 2].add({V{} + 1.0F, V{} + 1.0F});
  }

  INK_FN Duo<V> bias() const {
    if constexpr (K::kSimple) return weights[K::kTaps];
    return Duo<V>{};
  }
};

template <class K, class V>
INK_FN V gate(const Duo<V>& filtered) {
  if constexpr (K::kSimple) return filtered.even * filtered.odd;
  return Gelu<V>(filtered.even).value * filtered.odd;
}

template <class K, class V>
INK_FN Duo<V> gate_gradient(const Duo<V>& filtered, const V& dy) {
  if constexpr (K::kSimple) return {dy * filtered.odd, dy * filtered.even};
  const Gelu<V> gelu(filtered.even);
  return {dy * filtered.odd * gelu.slope, dy * gelu.value};
}

template <DepthwisePass kPass, Stencil kShape, class Body>
void offer(const Depthwise& op, const Body& body) {
  if (op.pass != kPass || op.stencil != kShape) return;
  with_type(op.type, [&]<class T>(T) { body(Variant<kPass, kShape, T>{}); });
}

// Calls `body` with the Variant that `op` asks for. The cross is never gated, the tall and the simple always.
template <class Body>
void with_variant(const Depthwise& op, const Body& body) {
  offer<DepthwisePass::Filter, Stencil::Square>(op, body);
  offer<DepthwisePass::Filter, Stencil::Cross>(op, body);
  offer<DepthwisePass::Gate, Stencil::Square>(op, body);
  offer<DepthwisePass::Gate, Stencil::Tall>(op, body);
  offer<DepthwisePass::Gate, Stencil::Simple>(op, body);
  offer<DepthwisePass::GateGradient, Stencil::Square>(op, body);
  offer<DepthwisePass::GateGradient, Stencil::Tall>(op, body);
  offer<DepthwisePass::GateGradient, Stencil::Simple>(op, body);
  offer<DepthwisePass::Gradient, Stencil::Square>(op, body);
  offer<DepthwisePass::Gradient, Stencil::Cross>(op, body);
}

}  // namespace inkmend::depthwise
