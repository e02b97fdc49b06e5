#include "kernels/core/memory_plan.h"

#include <algorithm>
#include <numeric>

namespace inkmend {

// Largest first, each at the lowest offset that is free for its whole life.
MemoryPlan plan_memory(const std::vector<Lifetime>& blocks) {
  constexpr int64_t kAlignment = 256;
  const auto padded = [&](size_t i) { return (blocks[i].bytes + kAlignment - 1) / kAlignment * kAlignment; };
  std::vector<size_t> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return blocks[a].bytes > blocks[b].bytes; });

  MemoryPlan plan{.offsets = std::vector<int64_t>(blocks.size())};
  std::vector<size_t> placed;  // by offset
  for (const size_t block : order) {
    int64_t offset = 0;
    for (const size_t other : placed) {
      if (blocks[other].end <= blocks[block].first || blocks[block].end <= blocks[other].first) continue;
      if (offset + padded(block) <= plan.offsets[other]) break;
      offset = std::max(offset, plan.offsets[other] + padded(other));
    }
    plan.offsets[block] = offset;
    plan.bytes = std::max(plan.bytes, offset + padded(block));
    const auto before = [&](int64_t value, size_t other) { return value < plan.offsets[other]; };
    placed.insert(std::upper_bound(placed.begin(), placed.end(), offset, before), block);
  }
  return plan;
}

}  // namespace inkmend
