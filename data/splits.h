// How made-up datasets are split, and where each page gets its random numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace inkmend {

enum class Split { kTrain, kVal, kTest };
inline constexpr std::array kSplits{Split::kTrain, Split::kVal, Split::kTest};

constexpr std::string_view split_name(Split split) {
  return split == Split::kTrain ? "train" : split == Split::kVal ? "val" : "test";
}

// A tenth for val and `test_tenths` for test, with at least one page each when there are three or more.
constexpr int split_size(int count, Split split, int test_tenths = 2) {
  const int val = std::max(1, (count + 5) / 10), test = std::max(1, (test_tenths * count + 5) / 10);
  return split == Split::kTrain ? count - val - test : split == Split::kVal ? val : test;
}

// SplitMix64's step.
constexpr uint64_t scramble(uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// Hashed, not added: seed + index would give neighbouring seeds nearly the same pages.
constexpr uint64_t page_seed(uint64_t seed, Split split, int index) {
  return scramble(scramble(scramble(seed) ^ static_cast<uint64_t>(split)) ^ static_cast<uint64_t>(index));
}

}  // namespace inkmend
