// A CPU worker walks down a strip of tiles with the last few rows as floats in the L1 cache. It filters half a row at a
// time, so that the sums stay in registers and none waits for another.
#pragma once
#include "kernels/depthwise/lanes_cpu.h"

namespace inkmend::depthwise {

template <class K, class V>
class StripWorker {
 public:
  StripWorker(const Depthwise& op, int image, int channel)
      : op_(op),
        image_(image),
        channel_(channel),
        whole_(channel + Lanes<V>::kChannels <= op.shape.c),
        taps_([&](int row) { return lanes().read_both(op.weights + row * op.shape.c + channel); }) {}

  void walk(const Tile& strip) {
    // The gate's gradient passes through two filters, so x runs ahead by the reach of both.
    constexpr int kAhead = (K::kGateGradient ? 2 : 1) * K::kUp;
    for (int row = -kAhead; row < strip.rows + kAhead; ++row) {
      stage(strip, row);
      if constexpr (K::kGateGradient) {
        if (row >= 0) find_gate_gradient(strip, row - K::kUp);
      }
      if (row >= kAhead) finish(strip, row - kAhead);
    }
  }

  void write_sums(int row_of_sums) const {
    for (int row = 0; row < K::kSumRows; ++row) {
      lanes().write_both(op_.sums + (row_of_sums * K::kSumRows + row) * op_.shape.c + channel_,
                         sums_[K::tap_of_row(row)]);
    }
  }

 private:
  using T = typename K::T;
  using Half = V Duo<V>::*;
  static constexpr int kWindow = 2 * K::kUp + 1, kBlock = kStencilTile / 2;
  static constexpr int kMargin = (K::kGateGradient ? 2 : 1) * K::kSide, kPrefetchRows = 2;

  // The newest kWindow rows, with kLeft columns on either side of the strip.
  template <int kLeft>
  struct Ring {
    Duo<V> rows[kWindow][kStencilTile + 2 * kLeft];

    INK_FN Duo<V>* operator[](int row) { return rows[(row + 2 * kWindow) % kWindow] + kLeft; }
  };

  // Only the narrowest workers meet the end of the channels.
  INK_FN Lanes<V> lanes() const { return {sizeof(V) > sizeof(Pack) || whole_}; }

  // Where the worker's channels of a pixel lie, in a tensor with 1/kShrink of x's channels.
  template <int kShrink = 1>
  INK_FN int offset(const Tile& strip, int row, int column) const {
    const Shape& s = op_.shape;
    return ((image_ * s.h + strip.top + row) * s.w + strip.left + column) * (s.c / kShrink) + channel_ / kShrink;
  }

  // The columns of a row of the strip, with its margin, that are in the image.
  INK_FN Range inside(const Tile& strip, int row, int margin) const {
    if (strip.top + row < 0 || strip.top + row >= op_.shape.h) return {0, 0};
    const int right = op_.shape.w - strip.left;
    return {strip.left > 0 ? -margin : 0, right < kStencilTile + margin ? right : kStencilTile + margin};
  }

  // A pixel's channels are far from the next pixel's, which the processor's own prefetching does not follow.
  template <int kShrink = 1>
  INK_FN void prefetch(const void* tensor, const Tile& strip, int row, int margin) const {
    const Range columns = inside(strip, row + kPrefetchRows, margin);
    for (int column = columns.begin; column < columns.end; ++column) {
      const T* first = static_cast<const T*>(tensor) + offset<kShrink>(strip, row + kPrefetchRows, column);
      for (int i = 0; i < Lanes<V>::kChannels / kShrink; i += 64 / sizeof(T)) __builtin_prefetch(first + i, 0, 2);
    }
  }

  INK_FN void stage(const Tile& strip, int row) {
    prefetch(op_.x, strip, row, kMargin);
    const Range columns = inside(strip, row, kMargin);
    Duo<V>* to = x_[row];
    for (int column = -kMargin; column < columns.begin; ++column) to[column] = Duo<V>{};
    const T* from = static_cast<const T*>(op_.x);
    const Lanes<V> own = lanes();
    const int first = offset(strip, row, 0), stride = op_.shape.c;
    for (int column = columns.begin; column < columns.end; ++column) {
      to[column] = own.read_both(from + (first + column * stride));
    }
    for (int column = columns.end; column < kStencilTile + kMargin; ++column) to[column] = Duo<V>{};
  }

  // Calls visit(tap, i, value) with what each tap meets at each of kCount columns. kSign is -1 for the transpose.
  template <int kCount, int kSign, class Rows, class Visit>
  static INK_FN void each_tap(Rows& rows, int row, int column, Half half, const Visit& visit) {
    INK_UNROLL for (int down = -K::kUp; down <= K::kUp; ++down) {
      const Duo<V>* line = rows[row + kSign * down] + column;
      INK_UNROLL for (int i = 0; i < kCount; ++i) {
        INK_UNROLL for (int tap = 0; tap < K::kTaps; ++tap) {
          if (K::dy(tap) == down) visit(tap, i, line[i + kSign * K::dx(tap)].*half);
        }
      }
    }
  }

  template <int kSign, int kCount, class Rows>
  INK_FN void filter(Rows& rows, int row, int column, Duo<V> (&filtered)[kCount]) const {
    INK_UNROLL for (const Half half : {&Duo<V>::even, &Duo<V>::odd}) {
      V sums[kCount];
      INK_UNROLL for (V& sum : sums) sum = kSign > 0 ? taps_.bias().*half : V{};
      each_tap<kCount, kSign>(rows, row, column, half,
                              [&](int tap, int i, const V& x) { sums[i] += taps_.weights[tap].*half * x; });
      INK_UNROLL for (int i = 0; i < kCount; ++i) filtered[i].*half = sums[i];
    }
  }

  template <class Rows>
  INK_FN void add_weight_gradients(Rows& gradients, int row, int column, const Duo<V>* inputs) {
    INK_UNROLL for (const Half half : {&Duo<V>::even, &Duo<V>::odd}) {
      V sums[K::kTaps];
      each_tap<kBlock, -1>(gradients, row, column, half, [&](int tap, int i, const V& gradient) {
        sums[tap] = (i == 0 ? sums_[tap].*half : sums[tap]) + inputs[i].*half * gradient;
        if (i == kBlock - 1) sums_[tap].*half = sums[tap];
      });
    }
    if constexpr (K::kSimple) {
      INK_UNROLL for (int i = 0; i < kBlock; ++i) sums_[K::kTaps].add(gradients[row][column + i]);
    }
  }

  INK_FN void find_gate_gradient(const Tile& strip, int row) {
    constexpr int kCount = kBlock + K::kSide;
    prefetch<2>(op_.centre, strip, row, K::kSide);
    const Range columns = inside(strip, row, K::kSide);
    const int first = offset<2>(strip, row, 0), stride = op_.shape.c / 2;
    const T* dy = static_cast<const T*>(op_.centre);
    Duo<V>* to = gradients_[row];
    for (int column = -K::kSide; column < kStencilTile; column += kCount) {
      Duo<V> filtered[kCount];
      if (column < columns.end) filter<1>(x_, row, column, filtered);
      for (int i = column; i < column + kCount; ++i) {
        to[i] = i >= columns.begin && i < columns.end
                    ? gate_gradient<K>(filtered[i - column], Lanes<V>::read_one(dy + (first + i * stride)))
                    : Duo<V>{};
      }
    }
  }

  INK_FN void finish(const Tile& strip, int row) {
    constexpr int kShrink = K::kPass == DepthwisePass::Gate ? 2 : 1;
    prefetch<kShrink>(op_.y, strip, row, 0);
    if constexpr (K::kPass == DepthwisePass::Gradient) prefetch(op_.centre, strip, row, 0);
    const Lanes<V> own = lanes();
    const int stride = op_.shape.c / kShrink;
    for (int column = 0; column < strip.columns; column += kBlock) {
      const int count = strip.columns - column < kBlock ? strip.columns - column : kBlock;
      const int first = offset<kShrink>(strip, row, column);
      Duo<V> filtered[kBlock];
      if constexpr (K::kGateGradient) {
        filter<-1>(gradients_, row, column, filtered);
        add_weight_gradients(gradients_, row, column, x_[row] + column);
      } else if constexpr (K::kPass == DepthwisePass::Gradient) {
        Duo<V> inputs[kBlock];
        const T* centre = static_cast<const T*>(op_.centre) + first;
        for (int i = 0; i < kBlock; ++i) inputs[i] = i < count ? own.read_both(centre + i * stride) : Duo<V>{};
        filter<-1>(x_, row, column, filtered);
        add_weight_gradients(x_, row, column, inputs);
      } else {
        filter<1>(x_, row, column, filtered);
      }

      T* y = static_cast<T*>(op_.y) + first;
      Duo<V> squares{};
      for (int i = 0; i < count; ++i, y += stride) {
        if constexpr (K::kPass == DepthwisePass::Gate) {
          own.write_one(y, gate<K>(filtered[i]));
        } else {
          own.write_both(y, filtered[i]);
          squares.add_product(filtered[i], filtered[i]);
        }
      }
      if constexpr (K::kPass == DepthwisePass::Filter) sums_[0].add(squares);
    }
  }

  const Depthwise op_;
  int image_, channel_;
  bool whole_;
  Taps<K, V> taps_;
  Duo<V> sums_[K::kSums] = {};
  Ring<kMargin> x_;
  Ring<K::kSide> gradients_;  // of the gate's filtered input
};

// One chunk of tiles, for the channels from `channel` that a Duo<V> holds.
template <class V>
void run_task(const Depthwise& op, int row_of_sums, int channel) {
  with_variant(op, [&]<class K>(K) {
    StripWorker<K, V> worker(op, row_of_sums / op.chunks, channel);
    const Range tiles = tiles_of<K>(op, row_of_sums % op.chunks);
    for (int index = tiles.begin; index < tiles.end;) {
      Tile strip = tile_at<K>(op.shape, index);
      while (++index < tiles.end && strip.top + strip.rows < op.shape.h) strip.rows += tile_at<K>(op.shape, index).rows;
      worker.walk(strip);
    }
    worker.write_sums(row_of_sums);
  });
}

// run_task for kWideChannels, on a processor with AVX-512.
constexpr int kWideChannels = 32;
void run_wide_task(const Depthwise& op, int row_of_sums, int channel);

}  // namespace inkmend::depthwise
