#include "nn/stroke_layers.h"

#include "autograd/activation_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/stroke_ops.h"
#include "kernels/adapter/adapter.h"
#include "kernels/deform/deform.h"
#include "nn/layers.h"

namespace inkmend {
namespace {

constexpr Initial kZero{};

}  // namespace

DeformableEnhancer::DeformableEnhancer(const Scope& scope, int channels)
    : offset_(conv_weight(scope / "offset", channels, 2 * kDeformTaps, 3, kZero)),
      offset_bias_(bias_weight(scope / "offset", 2 * kDeformTaps, kZero)),
      deform_(conv_weight(scope / "deform", channels, channels, 3)),
      project_(conv_weight(scope / "project", channels, channels, 1)) {}

Var DeformableEnhancer::operator()(Tape& t, const Var& x) const {
  t.layer("dcle");
  Var y = deform_samples(t, x, conv(t, x, offset_, 3), offset_bias_);
  y = linear(t, y, deform_);
  return linear(t, gelu(t, y), project_, x);
}

Adapter::Adapter(const Scope& scope, int channels, int heads)
    : name_(scope.path()),
      embed_(conv_weight(scope / "embed", 1, kEmbeddingChannels, 3)),
      embed_bias_(bias_weight(scope / "embed", kEmbeddingChannels, Initial::for_fan_in(9))),
      affine_(conv_weight(scope / "affine", kEmbeddingChannels, 2 * channels, 1, kZero)),
      affine_bias_(bias_weight(scope / "affine", 2 * channels, kZero)),
      gate_(scope.reserve((kEmbeddingChannels + 1) * pad_to_pack(heads))) {
  const int padded = pad_to_pack(heads);
  (scope / "gate")
      .name("weight", {heads, kEmbeddingChannels}, gate_.offset, kZero, {{heads, 1}, {kEmbeddingChannels, padded}});
  (scope / "gate").name("bias", {heads}, gate_.offset + kEmbeddingChannels * padded, kZero);
}

Adapter::Adapted Adapter::operator()(Tape& t, const Var& x, const Var& prior, float alpha) const {
  t.layer(name_);
  const Var e = gelu(t, conv(t, pool_image(t, prior, x.shape()), embed_, 3), embed_bias_);
  return {modulate(t, x, linear(t, e, affine_), affine_bias_, alpha), head_gate(t, e, gate_, alpha)};
}

}  // namespace inkmend
