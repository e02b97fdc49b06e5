// Eight floats that kernels compute on at once: registers of one GPU thread, or one SIMD register of a CPU. The maths
// of each operation is written once, on this type.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernels/core/op.h"

#ifdef __CUDACC__
#include "kernels/cuda/pack_registers.h"
#else
#include "kernels/cpu/pack_simd.h"
#endif

namespace inkmend {

INK_FN Pack splat(float value) { return value - Pack{}; }
INK_FN Pack lane_numbers() { return Pack{0, 1, 2, 3, 4, 5, 6, 7}; }
INK_FN Pack larger(const Pack& a, const Pack& b) { return if_greater(b, a, b, a); }  // keeps a NaN in `a`
INK_FN Pack smaller(const Pack& a, const Pack& b) { return if_greater(a, b, b, a); }
INK_FN Pack magnitude(const Pack& a) { return larger(a, 0.0F - a); }
INK_FN float total(const Pack& a) { return ((a[0] + a[1]) + (a[2] + a[3])) + ((a[4] + a[5]) + (a[6] + a[7])); }

// So that some maths can serve a single float as well.
INK_FN float if_greater(float a, float b, float yes, float no) { return a > b ? yes : no; }
INK_FN float magnitude(float a) { return fabsf(a); }

// Eight consecutive lanes of `low` followed by `high`, from lane `start`, which must be known when compiling.
INK_FN Pack window(const Pack& low, const Pack& high, int start) {
  const auto lane = [&](int i) { return start + i < kPack ? low[(start + i) % kPack] : high[(start + i) % kPack]; };
  return Pack{lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)};
}

// The part of an image's row or plane that one pack covers. Images may have any size, so the last pack can be short
// and none need be aligned.
struct Reach {
  int first, count;
  bool whole;  // eight values at a 16-byte boundary

  INK_FN Reach(int pack, int length)
      : first(pack * kPack),
        count(length - first < kPack ? length - first : kPack),
        whole(count == kPack && length % 4 == 0) {}

  // 1 in the lanes that exist, 0 in the rest.
  INK_FN Pack inside() const { return if_greater(splat(static_cast<float>(count)), lane_numbers(), splat(1), Pack{}); }
};

// Lanes past the end are zero.
INK_FN Pack load(const float* line, const Reach& reach) {
  if (reach.whole) return load(line + reach.first);
  Pack values{};
  INK_UNROLL for (int i = 0; i < kPack; ++i) values[i] = i < reach.count ? line[reach.first + i] : 0.0F;
  return values;
}

INK_FN void store(float* line, const Reach& reach, const Pack& values) {
  if (reach.whole) return store(line + reach.first, values);
  INK_UNROLL for (int i = 0; i < kPack; ++i) {
    if (i < reach.count) line[reach.first + i] = values[i];
  }
}

INK_FN void store(const ImageGradient& gradient, int offset, const Reach& reach, const Pack& values) {
  float* line = gradient.data + offset;
  store(line, reach, gradient.add ? values + load(line, reach) : values);
}

}  // namespace inkmend
