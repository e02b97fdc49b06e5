#include "kernels/cpu/parallel.h"
#include "kernels/masked_l1/masked_l1_math.h"

namespace inkmend {

void run(Cpu&, const MaskedL1Fwd& op) {
  parallel_for(op.in.planes * op.chunks,
               [op](int row) { masked_l1::sum_chunk(op, row / op.chunks, row % op.chunks, 0, 1, op.sums + 2 * row); });
}

void run(Cpu& cpu, const MaskedL1Bwd& op) {
  const masked_l1::GradientPack body{op};
  for_each(cpu, body.count(), body);
}

}  // namespace inkmend
