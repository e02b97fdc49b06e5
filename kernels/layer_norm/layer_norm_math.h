#pragma once
#include "kernels/core/pack.h"
#include "kernels/layer_norm/layer_norm.h"

namespace inkmend::layer_norm {

// A team's pixel, of which each lane holds up to kPacks packs. A team without a pixel is not `live`: it repeats one, so
// that whole warps reach the shuffles, and writes nothing.
template <class T, int kPacks, class Team>
struct Pixel {
  const LayerNormInput& in;
  Team team;
  int index;
  bool live;
  Pack normal[kPacks];
  float inverse_deviation;

  template <class Visit>
  INK_FN void each(const Visit& visit) const {
    INK_GPU_UNROLL for (int k = 0; k < kPacks; ++k) {
      const int channel = (team.lane + k * team.size) * kPack;
      if (channel >= in.channels) break;
      visit(k, channel);
    }
  }
  INK_FN float mean(const Pack& sums) const {
    return team.sum(total(sums)) * reciprocal(static_cast<float>(in.channels));
  }
  INK_FN int offset(int channel) const { return index * in.channels + channel; }
  // Lanes past the last channel read the first, so that all loads start before any branch.
  INK_FN void read(Pack (&packs)[kPacks], const void* tensor, int stride) const {
    INK_GPU_UNROLL for (int k = 0; k < kPacks; ++k) {
      const int channel = (team.lane + k * team.size) * kPack;
      if (kPacks > kLayerNormPacks && channel >= in.channels) break;
      packs[k] = load(static_cast<const T*>(tensor) + (index * stride + (channel < in.channels ? channel : 0)));
    }
  }

  INK_FN Pixel(const LayerNormInput& input, Team own, int pixel, int end)
      : in(input), team(own), index(pixel < end ? pixel : end - 1), live(pixel < end) {
    read(normal, in.x, in.channels);
  }

  INK_FN void standardise() {
    Pack sums{}, squares{};
    each([&](int k, int) { sums += normal[k]; });
    const float centre = mean(sums);
    each([&](int k, int) {
      normal[k] = normal[k] - centre;
      squares += normal[k] * normal[k];
    });
    inverse_deviation = reciprocal(sqrtf(mean(squares) + in.epsilon));
    each([&](int k, int) { normal[k] = normal[k] * inverse_deviation; });
  }

  INK_FN void forward(void* y) {
    standardise();
    if (!live) return;
    each([&](int k, int c) {
      store(static_cast<T*>(y) + offset(c), normal[k] * load(in.affine + c) + load(in.affine + in.channels + c));
    });
  }

  // Calls add(k, the weight's gradient, the bias's).
  template <class Add>
  INK_FN void backward(const LayerNormBwd& op, const Add& add) {
    Pack g[kPacks], residual[kPacks], plain{}, with_x{};
    read(g, op.dy, in.channels);
    read(residual, op.residual.data ? op.residual.data : op.dy, op.residual.data ? op.residual.stride : in.channels);
    standardise();
    each([&](int k, int c) {
      if (live) add(k, g[k] * normal[k], g[k]);
      g[k] *= load(in.affine + c);
      plain += g[k];
      with_x += g[k] * normal[k];
    });
    const float mean_plain = mean(plain), mean_with_x = mean(with_x);
    if (!live) return;
    each([&](int k, int c) {
      const Pack dx = (g[k] - mean_plain - normal[k] * mean_with_x) * inverse_deviation;
      store(static_cast<T*>(op.dx) + offset(c), op.residual.data ? dx + residual[k] : dx);
    });
  }
};

}  // namespace inkmend::layer_norm
