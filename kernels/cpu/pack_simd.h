// Pack as a compiler vector type. Include kernels/core/pack.h instead.
#pragma once
#include <cmath>
#include <cstdint>

#include "kernels/core/op.h"

#define INK_FN __attribute__((always_inline)) inline
#define INK_UNROLL _Pragma("GCC unroll 16")

namespace inkmend {

using Pack = float __attribute__((vector_size(32)));

namespace simd {
using Words = uint32_t __attribute__((vector_size(32)));
// Memory is read through these, which demand the alignment that the GPU does, so that the emulator can check it.
using StoredFloats = float __attribute__((vector_size(32), aligned(16), may_alias));
using StoredHalves = uint16_t __attribute__((vector_size(16), aligned(16), may_alias));
}  // namespace simd

INK_FN Pack load(const float* from) { return *reinterpret_cast<const simd::StoredFloats*>(from); }
INK_FN void store(float* to, const Pack& values) { *reinterpret_cast<simd::StoredFloats*>(to) = values; }

INK_FN Pack load(const Bf16* from) {
  const simd::StoredHalves h = *reinterpret_cast<const simd::StoredHalves*>(from);
  return __builtin_bit_cast(Pack, simd::Words{h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]} << 16);
}

// Rounds to nearest, ties to even. The carry could turn a NaN into a number, so NaNs are set apart.
INK_FN void store(Bf16* to, const Pack& values) {
  const auto bits = __builtin_bit_cast(simd::Words, values);
  const simd::Words rounded = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
  // NOLINTNEXTLINE(misc-redundant-expression)
  const simd::Words kept = values == values ? rounded : simd::Words{} + 0x7FFF;
  *reinterpret_cast<simd::StoredHalves*>(to) = __builtin_convertvector(kept, simd::StoredHalves);
}

INK_FN Pack if_greater(const Pack& a, const Pack& b, const Pack& yes, const Pack& no) { return a > b ? yes : no; }
INK_FN Pack if_equal(const Pack& a, const Pack& b, const Pack& yes, const Pack& no) { return a == b ? yes : no; }

INK_FN Pack root(const Pack& a) {
#ifdef __AVX__
  return __builtin_ia32_sqrtps256(a);
#else
  Pack roots;
  for (int i = 0; i < kPack; ++i) roots[i] = sqrtf(a[i]);
  return roots;
#endif
}

}  // namespace inkmend
