#include "kernels/cpu/parallel.h"
#include "kernels/ssim/tile_cpu.h"

namespace inkmend {

using namespace ssim;

void run(Cpu&, const SsimFwd& op) {
  parallel_for(op.in.tiles(), [&](int tile) {
    const Forward done = filter_tile(Forward{op.in}, op.in.shape, tile);
    op.sums[2 * tile] = done.dissimilarity;
    op.sums[2 * tile + 1] = done.positions;
  });
}

void run(Cpu&, const SsimBwd& op) {
  parallel_for(op.in.tiles(), [&](int tile) { filter_tile(Backward{op}, op.in.shape, tile); });
}

}  // namespace inkmend
