#include "kernels/cpu/parallel.h"
#include "kernels/ssim/ssim_math.h"

namespace inkmend {
namespace {

using namespace ssim;

template <class Pass>
Pass filter_tile(Pass pass, const Shape& s, int index) {
  alignas(32) float tile[kTileFloats<Pass>];
  const Place corner = tile_corner(s, index);
  for (int item = 0; item < kRowItems; ++item) filter_row(pass, corner, item, tile);
  for (int item = 0; item < kColumnItems; ++item) filter_column(pass, s, corner, item, tile);
  return pass;
}

}  // namespace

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
