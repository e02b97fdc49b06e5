// Places blocks of known lifetimes in one arena.
#pragma once
#include <cstdint>
#include <vector>

namespace inkmend {

// A block is in use from launch `first` up to, but not including, launch `end`.
struct Lifetime {
  int64_t bytes;
  int first, end;
};

struct MemoryPlan {
  std::vector<int64_t> offsets;
  int64_t bytes = 0;
};

MemoryPlan plan_memory(const std::vector<Lifetime>& blocks);

}  // namespace inkmend
