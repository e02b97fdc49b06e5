#pragma once
#include "kernels/core/pack.h"
#include "kernels/deform/deform.h"

namespace inkmend::deform {

// The four pixels around one tap's position. One outside the image is -1.
struct Corners {
  int pixel[4];
  float down, right;  // the fractions

  // `shift` is the pack of offsets that holds the tap's.
  INK_FN Corners(const Shape& s, int centre, int tap, const Pack& shift) {
    float dy = 0, dx = 0;
    INK_UNROLL for (int i = 0; i < kPack / 2; ++i) {
      if (i == tap % (kPack / 2)) dy = shift[2 * i], dx = shift[2 * i + 1];
    }
    // The offset is split before the pixel's position is added, so that a far pixel costs the fraction no precision.
    const auto whole = [](float offset) { return static_cast<int>(floorf(fminf(fmaxf(offset, -1e9F), 1e9F))); };
    down = dy - floorf(dy);
    right = dx - floorf(dx);
    const int row = centre / s.w % s.h, top = row + tap / 3 - 1 + whole(dy);
    const int left = centre % s.w + tap % 3 - 1 + whole(dx);
    INK_UNROLL for (int k = 0; k < 4; ++k) {
      const int y = top + k / 2, x = left + k % 2;
      pixel[k] = y >= 0 && y < s.h && x >= 0 && x < s.w ? (centre / s.w - row + y) * s.w + x : -1;
    }
  }

  INK_FN float weight(int k) const { return (k / 2 == 1 ? down : 1 - down) * (k % 2 == 1 ? right : 1 - right); }

  template <class T>
  INK_FN Pack read(const DeformFwd& op, int k, int channel) const {
    return pixel[k] < 0 ? Pack{} : load(static_cast<const T*>(op.x) + (pixel[k] * op.shape.c + channel));
  }
};

template <class T>
INK_FN Corners corners_of(const DeformFwd& op, int pixel, int tap) {
  const int channel = 2 * tap / kPack * kPack;
  return {op.shape, pixel, tap,
          load(static_cast<const T*>(op.offsets) + (pixel * kOffsetChannels + channel)) + load(op.bias + channel)};
}

template <class T>
INK_FN T* column(const DeformFwd& op, int pixel, int tap, int channel) {
  return static_cast<T*>(op.columns) + ((pixel * kDeformTaps + tap) * op.shape.c + channel);
}

template <class T>
INK_FN void gather(const DeformFwd& op, const Corners& at, int pixel, int tap, int channel) {
  Pack sum{};
  INK_UNROLL for (int k = 0; k < 4; ++k) sum += at.weight(k) * at.read<T>(op, k, channel);
  store(column<T>(op, pixel, tap, channel), sum);
}

// Calls add(pixel of x, its share of the column's gradient).
template <class T, class Add>
INK_FN void scatter(const DeformFwd& op, int pixel, int tap, int channel, const Add& add) {
  const Corners at = corners_of<T>(op, pixel, tap);
  const Pack gradient = load(column<T>(op, pixel, tap, channel));
  INK_UNROLL for (int k = 0; k < 4; ++k) {
    if (at.pixel[k] >= 0 && at.weight(k) != 0) add(at.pixel[k], at.weight(k) * gradient);
  }
}

// One pack of a pixel's offsets, which is four taps.
template <class T>
struct OffsetGradientPack {
  DeformBwd op;

  int count() const { return op.forward.shape.pixels() * (kOffsetChannels / kPack); }
  INK_FN void operator()(int i) const {
    const DeformFwd& f = op.forward;
    const int pixel = i / (kOffsetChannels / kPack), first_tap = i % (kOffsetChannels / kPack) * (kPack / 2);
    Pack gradients{};
    INK_UNROLL for (int j = 0; j < kPack / 2; ++j) {
      if (first_tap + j >= kDeformTaps) break;
      const Corners at = corners_of<T>(f, pixel, first_tap + j);
      Pack sums[4] = {};
      for (int channel = 0; channel < f.shape.c; channel += kPack) {
        const Pack gradient = load(column<T>(f, pixel, first_tap + j, channel));
        INK_UNROLL for (int k = 0; k < 4; ++k) sums[k] += gradient * at.read<T>(f, k, channel);
      }
      gradients[2 * j] = total((1 - at.right) * (sums[2] - sums[0]) + at.right * (sums[3] - sums[1]));
      gradients[2 * j + 1] = total((1 - at.down) * (sums[1] - sums[0]) + at.down * (sums[3] - sums[2]));
    }
    store(static_cast<T*>(op.doffsets) + i * kPack, gradients);
  }
};

}  // namespace inkmend::deform
