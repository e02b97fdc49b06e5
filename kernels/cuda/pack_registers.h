// Pack as eight registers of a GPU thread. Include kernels/core/pack.h instead.
#pragma once
#include <cstdint>

#include "kernels/core/op.h"

#define INK_FN __device__ __forceinline__
#define INK_UNROLL _Pragma("unroll")
#define INK_GPU_UNROLL _Pragma("unroll")

namespace inkmend {

struct Pack {
  float lanes[kPack];

  INK_FN float& operator[](int i) { return lanes[i]; }
  INK_FN float operator[](int i) const { return lanes[i]; }
};

template <class Lane>
INK_FN Pack lanewise(const Lane& lane) {
  Pack result;
  INK_UNROLL for (int i = 0; i < kPack; ++i) result[i] = lane(i);
  return result;
}

// clang-format off
#define INK_PACK_OPERATOR(op)                                                                                      \
  INK_FN Pack operator op(const Pack& a, const Pack& b) { return lanewise([&](int i) { return a[i] op b[i]; }); }  \
  INK_FN Pack operator op(const Pack& a, float b) { return lanewise([&](int i) { return a[i] op b; }); }           \
  INK_FN Pack operator op(float a, const Pack& b) { return lanewise([&](int i) { return a op b[i]; }); }           \
  INK_FN void operator op##=(Pack& a, const Pack& b) { a = a op b; }
// clang-format on
INK_PACK_OPERATOR(+)
INK_PACK_OPERATOR(-)
INK_PACK_OPERATOR(*)
INK_PACK_OPERATOR(/)
#undef INK_PACK_OPERATOR

INK_FN Pack load(const float* from) {
  const float4 low = reinterpret_cast<const float4*>(from)[0], high = reinterpret_cast<const float4*>(from)[1];
  return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
}

INK_FN void store(float* to, const Pack& v) {
  reinterpret_cast<float4*>(to)[0] = make_float4(v[0], v[1], v[2], v[3]);
  reinterpret_cast<float4*>(to)[1] = make_float4(v[4], v[5], v[6], v[7]);
}

INK_FN Pack load(const Bf16* from) {
  const uint4 raw = *reinterpret_cast<const uint4*>(from);
  const uint32_t pairs[4] = {raw.x, raw.y, raw.z, raw.w};
  return lanewise([&](int i) { return __uint_as_float(i % 2 == 0 ? pairs[i / 2] << 16 : pairs[i / 2] & 0xFFFF0000U); });
}

INK_FN uint32_t round_pair(float low, float high) {
  uint32_t pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

INK_FN void store(Bf16* to, const Pack& v) {
  *reinterpret_cast<uint4*>(to) =
      make_uint4(round_pair(v[0], v[1]), round_pair(v[2], v[3]), round_pair(v[4], v[5]), round_pair(v[6], v[7]));
}

INK_FN Pack if_greater(const Pack& a, const Pack& b, const Pack& yes, const Pack& no) {
  return lanewise([&](int i) { return a[i] > b[i] ? yes[i] : no[i]; });
}

INK_FN Pack if_equal(const Pack& a, const Pack& b, const Pack& yes, const Pack& no) {
  return lanewise([&](int i) { return a[i] == b[i] ? yes[i] : no[i]; });
}

INK_FN Pack root(const Pack& a) {
  return lanewise([&](int i) { return sqrtf(a[i]); });
}

INK_FN float reciprocal(float x) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

INK_FN float exponential(float x) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x * 1.44269504F));
  return result;
}

INK_FN Pack reciprocal(const Pack& x) {
  return lanewise([&](int i) { return reciprocal(x[i]); });
}

INK_FN Pack exponential(const Pack& x) {
  return lanewise([&](int i) { return exponential(x[i]); });
}

}  // namespace inkmend
