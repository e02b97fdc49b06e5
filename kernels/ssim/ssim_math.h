// SSIM is written in s = x + y − 1 and d = x − y. That takes four filters instead of five, and with variances that
// cannot be negative it cannot pass 1.
#pragma once
#include "kernels/core/pack.h"
#include "kernels/ssim/ssim.h"

namespace inkmend::ssim {

constexpr int kRadius = kSsimWindow / 2;
constexpr int kPacksAcross = kSsimTile / kPack;
constexpr int kRows = kSsimTile + 2 * kRadius;  // of a tile with its halo

// σ = 1.5.
constexpr float tap(int k) {
  const int distance = k < kRadius ? kRadius - k : k - kRadius;
  return distance == 0   ? 0.26601172486F
         : distance == 1 ? 0.21300553771F
         : distance == 2 ? 0.10936068951F
         : distance == 3 ? 0.03600077213F
         : distance == 4 ? 0.00759875814F
                         : 0.00102838008F;
}

// A pack of a row of a plane. Outside the plane it loads as zero.
struct Place {
  int plane, y, pack;

  INK_FN bool inside(const Shape& s) const { return y >= 0 && y < s.h && pack >= 0 && pack * kPack < s.w; }
  INK_FN int row(const Shape& s) const { return (plane * s.h + y) * s.w; }
  INK_FN Pack read(const Shape& s, const float* image) const {
    return inside(s) ? load(image + row(s), Reach(pack, s.w)) : Pack{};
  }
};

INK_FN Place tile_corner(const Shape& s, int tile) {
  const int across = divide_up(s.w, kSsimTile), down = divide_up(s.h, kSsimTile);
  return {tile / (across * down), tile / across % down * kSsimTile, tile % across * kPacksAcross};
}

// A pass says which maps it filters, and what it makes of the filtered values.
struct Forward {
  static constexpr int kMaps = 4;
  SsimInput in;
  float dissimilarity = 0, positions = 0;

  INK_FN void read(const Place& at, Pack (&maps)[kMaps]) const {
    make_maps(at.read(in.shape, in.x), at.read(in.shape, in.y), maps);
  }

  static INK_FN void make_maps(const Pack& x, const Pack& y, Pack (&maps)[kMaps]) {
    maps[0] = x + y - 1.0F;
    maps[1] = x - y;
    maps[2] = maps[0] * maps[0];
    maps[3] = maps[1] * maps[1];
  }

  INK_FN void finish(const Place& at, const Pack (&means)[kMaps]) {
    constexpr float kC1 = 1e-4F, kC2 = 9e-4F;
    const Shape& s = in.shape;
    const Pack sum = means[0] + 1.0F, gap = means[1];
    const Pack sum_variance = larger(means[2] - means[0] * means[0], Pack{});
    const Pack gap_variance = larger(means[3] - gap * gap, Pack{});
    const Pack per_light = 1.0F / (0.5F * (sum * sum + gap * gap) + kC1);
    const Pack per_contrast = 1.0F / (0.5F * (sum_variance + gap_variance) + kC2);
    const Pack light_loss = gap * gap * per_light, contrast_loss = gap_variance * per_contrast;
    const Pack light = 1.0F - light_loss, contrast = 1.0F - contrast_loss;

    const Pack column = static_cast<float>(at.pack * kPack) + lane_numbers();
    const Pack row_fits = splat(at.y >= kRadius && at.y < s.h - kRadius ? 1 : 0);
    const Pack fits = if_greater(splat(kRadius), column, Pack{},
                                 if_greater(splat(static_cast<float>(s.w - kRadius)), column, row_fits, Pack{}));
    dissimilarity += total(fits * (light_loss + light * contrast_loss));
    positions += total(fits);
    if (!in.slopes) return;

    // Twice the derivatives of 1 − SSIM by the two variances; then its derivative by the two means together.
    const Pack by_sum = 0.0F - light * contrast_loss * per_contrast, by_gap = by_sum + 2.0F * light * per_contrast;
    const Pack by_means = contrast * per_light * (2.0F * gap - light_loss * (sum + gap));
    const Pack slopes[3] = {by_means - by_sum * means[0] - by_gap * gap, by_sum, by_gap};
    INK_UNROLL for (int k = 0; k < 3; ++k) {
      store(in.slopes + k * s.size() + at.row(s), Reach(at.pack, s.w), fits * slopes[k]);
    }
  }
};

struct Backward {
  static constexpr int kMaps = 3;
  SsimBwd op;

  static INK_FN void read_slopes(const SsimInput& in, const Place& at, Pack (&maps)[kMaps]) {
    INK_UNROLL for (int k = 0; k < kMaps; ++k) maps[k] = at.read(in.shape, in.slopes + k * in.shape.size());
  }
  static INK_FN Pack gradient(const Pack& x, const Pack& y, const Pack (&means)[kMaps]) {
    return means[0] + (x + y - 1.0F) * means[1] + (x - y) * means[2];
  }

  INK_FN void read(const Place& at, Pack (&maps)[kMaps]) const { read_slopes(op.in, at, maps); }
  INK_FN void finish(const Place& at, const Pack (&means)[kMaps]) const {
    const Shape& s = op.in.shape;
    store(op.dx, at.row(s), Reach(at.pack, s.w), *op.slope * gradient(at.read(s, op.in.x), at.read(s, op.in.y), means));
  }
};

// The tile after the row filter: [maps, kRows, kPitch]. The padding keeps a warp's rows in different banks.
constexpr int kPitch = kSsimTile + 4;
template <class Pass>
constexpr int kTileFloats = Pass::kMaps* kRows* kPitch;
constexpr int kRowItems = kRows * kPacksAcross, kColumnItems = kSsimTile * kPacksAcross;

template <class Pass>
INK_FN void filter_row(const Pass& pass, const Place& corner, int item, float* tile) {
  const int row = item / kPacksAcross, pack = item % kPacksAcross;
  Pack maps[3][Pass::kMaps];
  INK_UNROLL for (int side = 0; side < 3; ++side) {
    pass.read({corner.plane, corner.y + row - kRadius, corner.pack + pack + side - 1}, maps[side]);
  }
  INK_UNROLL for (int m = 0; m < Pass::kMaps; ++m) {
    Pack sum{};
    INK_UNROLL for (int k = 0; k < kSsimWindow; ++k) {
      const int start = kPack + k - kRadius;
      sum += tap(k) * window(maps[start / kPack][m], maps[start / kPack + 1][m], start % kPack);
    }
    store(tile + (m * kRows + row) * kPitch + pack * kPack, sum);
  }
}

template <class Pass>
INK_FN void filter_column(Pass& pass, const Shape& s, const Place& corner, int item, const float* tile) {
  const int row = item / kPacksAcross, pack = item % kPacksAcross;
  const Place at{corner.plane, corner.y + row, corner.pack + pack};
  if (!at.inside(s)) return;
  Pack means[Pass::kMaps] = {};
  INK_UNROLL for (int m = 0; m < Pass::kMaps; ++m) {
    INK_UNROLL for (int k = 0; k < kSsimWindow; ++k) {
      means[m] += tap(k) * load(tile + (m * kRows + row + k) * kPitch + pack * kPack);
    }
  }
  pass.finish(at, means);
}

}  // namespace inkmend::ssim
