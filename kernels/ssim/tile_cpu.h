// A task filters one tile.
#pragma once
#include "kernels/ssim/ssim_math.h"

namespace inkmend::ssim {

template <class Pass>
Pass filter_tile(Pass pass, const Shape& s, int index) {
  alignas(32) float tile[kTileFloats<Pass>];
  const Place corner = tile_corner(s, index);
  for (int item = 0; item < kRowItems; ++item) filter_row(pass, corner, item, tile);
  for (int item = 0; item < kColumnItems; ++item) filter_column(pass, s, corner, item, tile);
  return pass;
}

}  // namespace inkmend::ssim
