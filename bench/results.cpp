#include "bench/results.h"

#include "kernels/conv/conv.h"
#include "kernels/core/recorder.h"
#include "kernels/gemm/gemm.h"

namespace inkmend::bench {

void Work::add(const Launch& launch) {
  ++operations;
  bytes += launch.cost.bytes;
  flops += launch.cost.flops;
  if (op_of<Gemm>(launch) || op_of<Conv>(launch)) matrix_flops += launch.cost.flops;
}

Work Work::of(const std::vector<Launch>& launches) {
  Work work;
  for (const Launch& launch : launches) work.add(launch);
  return work;
}

Shares::Shares(const Row& row, const Peaks& peaks) {
  if (row.timing.median <= 0) return;
  const auto share = [&](int64_t amount, double peak) {
    return 1000 * static_cast<double>(amount) / peak / row.timing.median;
  };
  bandwidth = share(row.work.bytes, peaks.bytes);
  arithmetic = share(row.work.matrix_flops, peaks.matrix_flops) +
               share(row.work.flops - row.work.matrix_flops, peaks.vector_flops);
}

}  // namespace inkmend::bench
