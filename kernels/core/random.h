// Counter-based random numbers: a value depends on its key alone, never on what was drawn before.
#pragma once
#include <cstdint>

namespace inkmend {

// SplitMix64's output function, over a key and one more word.
constexpr uint64_t mix(uint64_t key, uint64_t word) {
  uint64_t z = key + (word + 1) * 0x9E3779B97F4A7C15ULL;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
  return z ^ (z >> 31);
}

constexpr int random_below(uint64_t bits, int bound) { return static_cast<int>(((bits >> 32) * bound) >> 32); }

// In [-1, 1).
constexpr float random_signed(uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-23F - 1.0F; }

}  // namespace inkmend
