// The definition: a thread for each output samples all that it needs. Forward only.
#pragma once
#include "bench/ladders/kit.h"
#include "kernels/deform/deform.h"

namespace inkmend::deform_conv_ladder::naive {

template <class T>
struct Sampling {
  Shape s;
  const T *x, *offsets;
  const float* bias;
};

// The four pixels around one tap's position.
struct Tap {
  int pixels[4];  // −1 outside the image
  float down, right;

  template <class T>
  INK_FN Tap(const Sampling<T>& in, int pixel, int tap) {
    const Shape& s = in.s;
    const float dy = get(in.offsets, pixel * kOffsetChannels + 2 * tap) + in.bias[2 * tap];
    const float dx = get(in.offsets, pixel * kOffsetChannels + 2 * tap + 1) + in.bias[2 * tap + 1];
    down = dy - floorf(dy), right = dx - floorf(dx);
    const int top = pixel / s.w % s.h + tap / 3 - 1 + static_cast<int>(floorf(dy));
    const int left = pixel % s.w + tap % 3 - 1 + static_cast<int>(floorf(dx));
    INK_UNROLL for (int k = 0; k < 4; ++k) {
      const int y = top + k / 2, x = left + k % 2;
      pixels[k] = y < 0 || y >= s.h || x < 0 || x >= s.w ? -1 : (pixel / s.area() * s.h + y) * s.w + x;
    }
  }

  // Calls visit(pixel, its weight, that weight's derivative by dy, and by dx) for each corner in the image.
  template <class Visit>
  INK_FN void each(const Visit& visit) const {
    INK_UNROLL for (int k = 0; k < 4; ++k) {
      const float along_y = k / 2 == 1 ? down : 1 - down, along_x = k % 2 == 1 ? right : 1 - right;
      if (pixels[k] >= 0)
        visit(pixels[k], along_y * along_x, k / 2 == 1 ? along_x : -along_x, k % 2 == 1 ? along_y : -along_y);
    }
  }

  template <class T>
  INK_FN float sample(const Sampling<T>& in, int channel) const {
    float sum = 0;
    each([&](int pixel, float weight, float, float) { sum += weight * get(in.x, pixel * in.s.c + channel); });
    return sum;
  }
};

template <class T>
struct Direct {
  Sampling<T> in;
  const T* weights;  // [outputs, taps, channels]
  T* y;
};

template <class T>
__global__ void direct_kernel(const Direct<T> op) {
  const int i = global_thread(), c = op.in.s.c;
  if (i >= op.in.s.size()) return;
  float sum = 0;
  for (int tap = 0; tap < kDeformTaps; ++tap) {
    const Tap at(op.in, i / c, tap);
    for (int channel = 0; channel < c; ++channel)
      sum += get(op.weights, (i % c * kDeformTaps + tap) * c + channel) * at.sample(op.in, channel);
  }
  put(op.y, i, sum);
}

template <class T>
Var rung(Tape& t, const Var& x, const Var& offsets, Weight bias, Weight weight) {
  const Shape s = x.shape();
  const Tensor y = t.make(s);
  const Direct<T> op{{s, data_of<T>(x.value), data_of<T>(offsets.value), t.values(bias)},
                     static_cast<T*>(t.operand(weight)),
                     data_of<T>(y)};
  const Cost cost{2 * bytes_of(y) + bytes_of(offsets.value) + weight.count * size_of(y.type),
                  2 * kDeformTaps * s.c * s.size()};
  launch(t, "direct", cost, direct_kernel<T>, a_thread_each(s.size()), op);
  return input(y);
}

}  // namespace inkmend::deform_conv_ladder::naive
