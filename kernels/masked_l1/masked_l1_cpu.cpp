#include "kernels/cpu/parallel.h"
#include "kernels/masked_l1/masked_l1_math.h"

namespace inkmend {
namespace {

// So that the loop over a plane's packs has no division left.
INK_FN MaskedL1Bwd one_plane(MaskedL1Bwd op, int plane) {
  const int offset = plane * op.in.area;
  op.in.a += offset, op.in.b += offset, op.da.data += offset;
  if (op.in.mask.data) op.in.mask.data += plane / op.in.mask.channels * op.in.area;
  op.in.mask.channels = 1;
  return op;
}

}  // namespace

void run(Cpu&, const MaskedL1Fwd& op) {
  parallel_for(op.in.planes * op.chunks,
               [op](int row) { masked_l1::sum_chunk(op, row / op.chunks, row % op.chunks, 0, 1, op.sums + 2 * row); });
}

void run(Cpu&, const MaskedL1Bwd& shared_op) {
  constexpr int kPacksATask = 2048;
  const int packs = divide_up(shared_op.in.area, kPack), chunks = divide_up(packs, kPacksATask);
  parallel_for(shared_op.in.planes * chunks, [&](int task) {
    const MaskedL1Bwd op = one_plane(shared_op, task / chunks);
    const Range part = part_of(packs, chunks, task % chunks);
    for (int pack = part.begin; pack < part.end; ++pack) masked_l1::write_gradient(op, 0, Reach(pack, op.in.area));
  });
}

}  // namespace inkmend
