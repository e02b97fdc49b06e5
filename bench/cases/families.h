// The rows of the case table, a file for each family of operations, and what they share.
#pragma once
#include "autograd/linear_ops.h"
#include "bench/cases.h"
#include "kernels/layer_norm/layer_norm.h"

namespace inkmend {
inline namespace rigging {

std::vector<CaseRow> linear_cases();
std::vector<CaseRow> channel_cases(const Headline& code);
std::vector<CaseRow> image_cases(const Headline& code);
std::vector<CaseRow> attention_cases(const Headline& code);
std::vector<CaseRow> stroke_cases(const Headline& code);
std::vector<CaseRow> feature_cases();
std::vector<CaseRow> step_cases();

constexpr ShapeLimits kAnyPacks{}, kOnePack{kPack, kPack}, kTwoPacks{2 * kPack}, kImage{1, 1};
constexpr ShapeLimits kBlockChannels{kPack, kMaxLayerNormChannels}, kHalfOfMost{kPack, kMaxChannels / 2};

// The models' shapes, without their batch.
constexpr Shape kPatch{0, 256, 256, 1}, kSmallPatch{0, 128, 128, 1};
inline std::vector<Shape> unet_levels() { return {{0, 256, 256, 32}, {0, 64, 64, 128}, {0, 16, 16, 512}}; }
inline std::vector<Shape> block_levels() {
  return {{0, 128, 128, 48}, {0, 128, 128, 96}, {0, 64, 64, 96}, {0, 32, 32, 192}, {0, 16, 16, 384}};
}

inline Affine random_map(Rig& rig, int inputs, int outputs) {
  const Weight matrix = rig.weight(outputs * inputs);
  return {matrix, rig.weight(outputs)};
}

}  // namespace rigging
}  // namespace inkmend
