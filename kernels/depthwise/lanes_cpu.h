// Moves a CPU worker's channels between a tensor and registers of type V.
#pragma once
#include <utility>

#include "kernels/depthwise/depthwise_math.h"

namespace inkmend::depthwise {

template <class V>
struct Lanes {
  static constexpr int kLanes = sizeof(V) / sizeof(float), kChannels = 2 * kLanes;
  using Words = simd::WordsOf<V>;
  using Halves = typename simd::VectorOf<uint16_t, kLanes>::Type;
  bool whole;  // if not, the tensor has only the first half of the channels

  // The two bf16 of a word are an even channel and an odd one, so they need no shuffle.
  INK_FN Duo<V> read_both(const Bf16* from) const {
    const Words words = read<Words>(from, whole);
    return {__builtin_bit_cast(V, words << 16), __builtin_bit_cast(V, words & 0xFFFF0000U)};
  }
  INK_FN void write_both(Bf16* to, const Duo<V>& v) const {
    write(to, simd::round_upper_halves(v.even) >> 16 | (simd::round_upper_halves(v.odd) & 0xFFFF0000U), whole);
  }

  INK_FN Duo<V> read_both(const float* from) const {
    const V low = read<V>(from), high = whole ? read<V>(from + kLanes) : V{};
    return {pick<2, 0, 0>(low, high, kEach), pick<2, 0, 1>(low, high, kEach)};
  }
  INK_FN void write_both(float* to, const Duo<V>& v) const {
    write(to, pick<1, kLanes, 0>(v.even, v.odd, kEach));
    if (whole) write(to + kLanes, pick<1, kLanes, kLanes / 2>(v.even, v.odd, kEach));
  }

  // One value for each Duo.
  static INK_FN V read_one(const float* from) { return read<V>(from); }
  static INK_FN V read_one(const Bf16* from) {
    return __builtin_bit_cast(V, __builtin_convertvector(read<Halves>(from), Words) << 16);
  }
  static INK_FN void write_one(float* to, const V& values) { write(to, values); }
  static INK_FN void write_one(Bf16* to, const V& values) {
    write(to, __builtin_convertvector(simd::round_upper_halves(values) >> 16, Halves));
  }

 private:
  static constexpr std::make_integer_sequence<int, kLanes> kEach{};

  template <class Vector>
  static INK_FN Vector read(const void* from, bool both_halves = true) {
    Vector all, half{};
    if (both_halves) return std::memcpy(&all, from, sizeof all), all;
    return std::memcpy(&half, from, sizeof half / 2), half;
  }
  template <class Vector>
  static INK_FN void write(void* to, const Vector& values, bool both_halves = true) {
    both_halves ? std::memcpy(to, &values, sizeof values) : std::memcpy(to, &values, sizeof values / 2);
  }

  // Lanes of `low` followed by `high`: from kFirst, every kStep-th; or, given kOther, in turn from there and kOther on.
  template <int kStep, int kOther, int kFirst, int... kLane>
  static INK_FN V pick(const V& low, const V& high, std::integer_sequence<int, kLane...>) {
    constexpr auto kSource = [](int i) { return kFirst + (kOther > 0 ? i / 2 + i % 2 * kOther : i * kStep); };
#ifdef __clang__
    return __builtin_shufflevector(low, high, kSource(kLane)...);
#else
    return __builtin_shuffle(low, high, Words{kSource(kLane)...});
#endif
  }
};

}  // namespace inkmend::depthwise
