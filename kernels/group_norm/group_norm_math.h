#pragma once
#include "kernels/core/pack.h"
#include "kernels/group_norm/group_norm.h"

namespace inkmend::group_norm {

// The unit of work: four pixels, which gives a thread four loads in flight. With a pool they are its 2×2 window.
// Without, the last cell of an image may be short, and then repeats a pixel so that loads need no branch.
template <bool kPool>
struct Cell {
  int first, below = 0, count = 4, pooled_pixel = 0;

  INK_FN Cell(const Shape& s, int image, int index) {
    const int origin = image * s.area();
    if constexpr (kPool) {
      first = origin + index / (s.w / 2) * s.w + 2 * index;
      below = s.w;
      pooled_pixel = origin / 4 + index;
    } else {
      count = s.area() - 4 * index;
      first = origin + 4 * index;
    }
  }

  INK_FN int pixel(int k) const { return first + (kPool ? k / 2 * below + k % 2 : k < count ? k : 0); }

  template <class T>
  INK_FN void read(const void* data, int stride, int channel, Pack (&values)[4]) const {
    INK_UNROLL for (int k = 0; k < 4; ++k) values[k] =
        load(static_cast<const T*>(data) + (pixel(k) * stride + channel));
  }
};

INK_FN Range cells_of(const GroupNormInput& in, int chunk) {
  return part_of(divide_up(in.shape.area(), 4), in.chunks, chunk);
}

// Sums are taken about a value near the mean, since Σx² − (Σx)²/n cancels to nothing on blank paper.
struct ShiftedSums {
  float shift, count = 0, linear = 0, square = 0;

  INK_FN void add(const GroupMoments& part) {
    const float offset = part.mean - shift;
    count += part.count;
    linear += part.count * offset;
    square += part.squares + part.count * offset * offset;
  }
  INK_FN GroupMoments moments() const {
    const float squares = square - linear * linear / count;
    return {count, shift + linear / count, squares < 0 ? 0 : squares};
  }
  INK_FN GroupScale scale() const {
    const GroupMoments all = moments();
    return {all.mean, 1.0F / sqrtf(all.squares / count + kNormEpsilon)};
  }
};

// A chunk's channels are shifted by their values at its middle.
template <class T>
INK_FN Pack chunk_shift(const GroupNormInput& in, int image, Range cells, int channel) {
  const int pixel = image * in.shape.area() + (cells.begin + cells.end - 1) / 2 * 4;
  return load(static_cast<const T*>(in.x) + (pixel * in.shape.c + channel));
}

INK_FN float pixels_in(const Shape& s, Range cells) {
  return static_cast<float>((4 * cells.end < s.area() ? 4 * cells.end : s.area()) - 4 * cells.begin);
}

template <class T>
INK_FN void add_moments(const GroupNormInput& in, const Cell<false>& cell, int channel, const Pack& shift, Pack& linear,
                        Pack& square) {
  Pack x[4];
  cell.read<T>(in.x, in.shape.c, channel, x);
  INK_UNROLL for (int k = 0; k < 4; ++k) {
    if (k >= cell.count) break;
    const Pack offset = x[k] - shift;
    linear += offset;
    square += offset * offset;
  }
}

// One value a group, spread over a pack's channels.
template <class Value>
INK_FN Pack by_group(const Shape& s, int channel, const Value& value) {
  const int size = s.c / kGroups;
  int group = channel / size, left = size - channel % size;
  Pack spread{};
  INK_UNROLL for (int i = 0; i < kPack; ++i) {
    spread[i] = value(group);
    if (--left == 0) ++group, left = size;
  }
  return spread;
}

// Before the ReLU, y = (x − mean)·gain + bias.
struct Affine {
  Pack mean, gain, bias;

  INK_FN Affine(const GroupNormInput& in, const GroupScale* scales, int channel)
      : mean(by_group(in.shape, channel, [&](int g) { return scales[g].mean; })),
        gain(by_group(in.shape, channel, [&](int g) { return scales[g].inverse_deviation; }) *
             load(in.affine + channel)),
        bias(load(in.affine + in.shape.c + channel)) {}
};

template <class T, bool kPool>
INK_FN void normalise(const GroupNormFwd& op, const Cell<kPool>& cell, int channel, const Affine& affine) {
  Pack y[4];
  cell.template read<T>(op.in.x, op.in.shape.c, channel, y);
  INK_UNROLL for (int k = 0; k < 4; ++k) {
    y[k] = larger((y[k] - affine.mean) * affine.gain + affine.bias, Pack{});
    if (k < cell.count) store(op.y.at<T>(cell.pixel(k), channel), y[k]);
  }
  if constexpr (kPool) {
    store(static_cast<T*>(op.pooled) + (cell.pooled_pixel * op.in.shape.c + channel),
          larger(larger(y[0], y[1]), larger(y[2], y[3])));
  }
}

// Calls visit(k, x − mean, the gradient before the ReLU) for each pixel of the cell.
template <class T, bool kPool, class Visit>
INK_FN void each_gradient(const GroupNormBwd& op, const Cell<kPool>& cell, int channel, const Affine& affine,
                          const Visit& visit) {
  Pack x[4], dy[4], unclaimed{}, peak{};
  cell.template read<T>(op.in.x, op.in.shape.c, channel, x);
  cell.template read<T>(op.dy.data, op.dy.stride, channel, dy);
  INK_UNROLL for (Pack& value : x) value -= affine.mean;
  if constexpr (kPool) {
    unclaimed = load(static_cast<const T*>(op.dpooled) + (cell.pooled_pixel * op.in.shape.c + channel));
    // The winner is remembered by its x, which saves keeping the four values of y in registers.
    const Pack highest = larger(larger(x[0], x[1]), larger(x[2], x[3])),
               lowest = smaller(smaller(x[0], x[1]), smaller(x[2], x[3]));
    peak = if_greater(affine.gain, Pack{}, highest, if_greater(Pack{}, affine.gain, lowest, x[0]));
  }
  INK_UNROLL for (int k = 0; k < 4; ++k) {
    if (k >= cell.count) break;
    if constexpr (kPool) {
      dy[k] += if_equal(peak, x[k], unclaimed, Pack{});
      unclaimed = if_equal(peak, x[k], Pack{}, unclaimed);
    }
    visit(k, x[k], if_greater(x[k] * affine.gain + affine.bias, Pack{}, dy[k], Pack{}));
  }
}

// dx = gain·g + slope·(x − mean) + offset, where the last two are what the group's statistics pass back.
struct Feedback {
  float slope, offset;

  // From the group's sums of weight·g·x̂ and weight·g.
  static INK_FN Feedback of(const Shape& s, const GroupScale& scale, float with_x, float plain) {
    const int group_size = s.c / kGroups;
    const float share = -scale.inverse_deviation / (static_cast<float>(s.area()) * static_cast<float>(group_size));
    return {share * scale.inverse_deviation * with_x, share * plain};
  }
};

struct InputGradient {
  Affine affine;
  Pack slope, offset;

  INK_FN InputGradient(const GroupNormInput& in, int image, const Feedback* feedback, int channel)
      : affine(in, in.scales + image * kGroups, channel),
        slope(by_group(in.shape, channel, [&](int g) { return feedback[g].slope; })),
        offset(by_group(in.shape, channel, [&](int g) { return feedback[g].offset; })) {}

  template <class T, bool kPool>
  INK_FN void write(const GroupNormBwd& op, const Cell<kPool>& cell, int channel) const {
    each_gradient<T>(op, cell, channel, affine, [&](int k, const Pack& centred, const Pack& g) {
      store(static_cast<T*>(op.dx) + (cell.pixel(k) * op.in.shape.c + channel),
            affine.gain * g + (slope * centred + offset));
    });
  }
};

}  // namespace inkmend::group_norm
