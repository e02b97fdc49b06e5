#pragma once
#include "kernels/core/pack.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {

// Loads four at a time, since there is little else to hide their latency behind.
INK_FN Pack sum_strided(const float* first, int count, int stride) {
  Pack sum{};
  int i = 0;
  for (; i + 4 <= count; i += 4) {
    sum += (load(first + i * stride) + load(first + (i + 1) * stride)) +
           (load(first + (i + 2) * stride) + load(first + (i + 3) * stride));
  }
  for (; i < count; ++i) sum += load(first + i * stride);
  return sum;
}

template <class T>
struct SumSplitsPack {
  SumSplits op;

  INK_FN void operator()(int pack) const {
    const int image = pack * kPack / op.count, i = pack * kPack % op.count;
    store(static_cast<T*>(op.sums) + pack * kPack,
          op.factor * sum_strided(op.parts + image * op.splits * op.count + i, op.splits, op.count));
  }
};

template <class Processor>
void run_each(Processor& processor, const SumSplits& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.images * op.count / kPack, SumSplitsPack<T>{op}); });
}

}  // namespace inkmend
