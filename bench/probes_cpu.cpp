#include "bench/probes.h"
#include "kernels/cpu/parallel.h"

namespace inkmend::bench {
namespace {

constexpr int kTaskLanes = 256;

template <class Vector>
INK_FN void chains_of(float* sink) {
  constexpr int kWidth = sizeof(Vector) / sizeof(float);
  Vector chains[FmaProbe::kChains];
  INK_UNROLL for (int k = 0; k < FmaProbe::kChains; ++k) chains[k] = Vector{} + (*sink + static_cast<float>(k));
  for (int i = 0; i < FmaProbe::kLength * (kTaskLanes / kWidth); ++i) {
    INK_UNROLL for (Vector& chain : chains) chain = chain * 0.999F + 0.5F;
  }
  Vector sum{};
  INK_UNROLL for (const Vector& chain : chains) sum += chain;
  for (int lane = 0; lane < kWidth; ++lane) {
    if (sum[lane] == kNeverComputed) *sink = 0;
  }
}

void narrow_chains(float* sink) { chains_of<Pack>(sink); }

#ifdef __x86_64__
using Wide = float __attribute__((vector_size(64)));
__attribute__((target("avx512f"))) void wide_chains(float* sink) { chains_of<Wide>(sink); }
auto widest_chains() { return __builtin_cpu_supports("avx512f") ? wide_chains : narrow_chains; }
#else
auto widest_chains() { return narrow_chains; }
#endif

}  // namespace

void run(Cpu&, const ReadProbe& op) {
  constexpr int kTaskFloats = 1 << 18, kQuarter = kTaskFloats / 4;
  parallel_for(static_cast<int>(op.bytes >> 20), [&](int task) {
    const float* from = op.data + int64_t{task} * kTaskFloats;
    Pack sums[4] = {};
    for (int i = 0; i < kQuarter; i += kPack) {
      INK_UNROLL for (int k = 0; k < 4; ++k) sums[k] += load(from + k * kQuarter + i);
    }
    if (total(sums[0] + sums[1] + sums[2] + sums[3]) == kNeverComputed) *op.data = 0;
  });
}

void run(Cpu&, const FmaProbe& op) {
  parallel_for(op.lanes / kTaskLanes, [&](int) { widest_chains()(op.sink); });
}

}  // namespace inkmend::bench
