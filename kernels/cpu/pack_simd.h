// Pack as a compiler vector type. Include kernels/core/pack.h instead.
#pragma once
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "kernels/core/op.h"

#define INK_FN __attribute__((always_inline)) inline
#define INK_UNROLL _Pragma("GCC unroll 32")
#define INK_GPU_UNROLL

namespace inkmend {

using Pack = float __attribute__((vector_size(32)));

// For the one file that is compiled for AVX-512.
#ifdef __AVX512F__
using WidePack = float __attribute__((vector_size(64)));
INK_FN WidePack magnitude(const WidePack& a) { return 0.0F - a > a ? 0.0F - a : a; }
#endif

namespace simd {
template <class V>
concept Vector = sizeof(V) >= sizeof(Pack);

template <class Element, int kCount>
struct VectorOf {
  typedef Element Type __attribute__((vector_size(kCount * sizeof(Element))));
};
template <class V>
using WordsOf = typename VectorOf<uint32_t, sizeof(V) / sizeof(float)>::Type;
using Words = WordsOf<Pack>;
// Memory is read through these, which demand the alignment that the GPU does, so that the emulator can check it.
using StoredFloats = float __attribute__((vector_size(32), aligned(16), may_alias));
using StoredHalves = uint16_t __attribute__((vector_size(16), aligned(16), may_alias));

// Each word's upper half is the nearest bf16, ties to even. The carry could turn a NaN into a number, so NaNs are set
// apart.
template <Vector V>
INK_FN WordsOf<V> round_upper_halves(const V& values) {
  const auto bits = __builtin_bit_cast(WordsOf<V>, values);
  // NOLINTNEXTLINE(misc-redundant-expression)
  return values == values ? bits + 0x7FFF + ((bits >> 16) & 1) : WordsOf<V>{} + 0x7FFF0000;
}
}  // namespace simd

INK_FN Pack load(const float* from) { return *reinterpret_cast<const simd::StoredFloats*>(from); }
INK_FN void store(float* to, const Pack& values) { *reinterpret_cast<simd::StoredFloats*>(to) = values; }

INK_FN Pack load(const Bf16* from) {
  const simd::StoredHalves h = *reinterpret_cast<const simd::StoredHalves*>(from);
  return __builtin_bit_cast(Pack, simd::Words{h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]} << 16);
}

INK_FN void store(Bf16* to, const Pack& values) {
  *reinterpret_cast<simd::StoredHalves*>(to) =
      __builtin_convertvector(simd::round_upper_halves(values) >> 16, simd::StoredHalves);
}

template <simd::Vector V>
INK_FN V if_greater(const V& a, const V& b, const V& yes, const V& no) {
  return a > b ? yes : no;
}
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

INK_FN float reciprocal(float x) { return 1.0F / x; }
template <simd::Vector V>
INK_FN V reciprocal(const V& x) {
  return 1.0F / x;
}
INK_FN float exponential(float x) { return expf(x); }

// e^x = 2^n·e^r with |r| ≤ ln 2 / 2. The argument is held within ±60, which keeps denormals out of what follows.
template <simd::Vector V>
INK_FN V exponential(const V& argument) {
  constexpr float kRound = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  const V x = argument < -60.0F ? -60.0F - V{} : argument > 60.0F ? 60.0F - V{} : argument;
  const V shifted = x * 1.44269504F + kRound, n = shifted - kRound;
  const V r = x - n * 0.693359375F + n * 2.12194440e-4F;
  V series = r * (1 / 720.0F) + 1 / 120.0F;
  INK_UNROLL for (const float term : {1 / 24.0F, 1 / 6.0F, 0.5F, 1.0F, 1.0F}) series = series * r + term;
  return series * __builtin_bit_cast(V, (__builtin_bit_cast(simd::WordsOf<V>, shifted) + 127) << 23);
}

// The lower half is `low` in bf16, and the upper half `high`.
INK_FN uint32_t round_pair(float low, float high) {
  alignas(16) Bf16 rounded[kPack];
  store(rounded, Pack{low, high});
  return rounded[0].bits | uint32_t{rounded[1].bits} << 16;
}

}  // namespace inkmend
