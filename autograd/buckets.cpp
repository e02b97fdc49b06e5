#include "autograd/buckets.h"

#include <algorithm>
#include <map>

namespace inkmend {

// The first layers get their gradients last, when no work is left to hide a sum behind. So the buckets at the front of
// the buffer start small, and each may be twice the one before it.
std::vector<Bucket> plan_buckets(const std::vector<Weight>& written, int64_t most_bytes) {
  std::map<int, Bucket> by_offset;
  for (size_t i = 0; i < written.size(); ++i) by_offset[written[i].offset] = {written[i], i + 1};

  std::vector<Bucket> buckets;
  const int64_t most = most_bytes / static_cast<int64_t>(sizeof(float));
  int64_t limit = most / 16;
  for (const auto& [offset, next] : by_offset) {
    const int end = offset + next.run.count;
    if (!buckets.empty() && end - buckets.back().run.offset <= limit) {
      // A weight between the two that backward skips has a gradient of zero on every rank, and keeps it.
      buckets.back().run.count = end - buckets.back().run.offset;
      buckets.back().complete_after = std::max(buckets.back().complete_after, next.complete_after);
    } else {
      if (!buckets.empty()) limit = std::min(2 * limit, most);
      buckets.push_back(next);
    }
  }
  std::sort(buckets.begin(), buckets.end(),
            [](const Bucket& a, const Bucket& b) { return a.complete_after < b.complete_after; });
  return buckets;
}

}  // namespace inkmend
