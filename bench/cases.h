// The case table: every operation, at the models' shapes and at awkward ones. Tests and timings both read it.
// Its rows are in bench/cases/.
#pragma once
#include "autograd/attention_ops.h"
#include "bench/rig.h"

namespace inkmend {
inline namespace rigging {

// The five headline operations. A rung of a ladder stands in for one of them.
struct Headline {
  Var (*group_norm)(Tape&, const Var& x, Weight affine) = nullptr;
  Var (*mdta)(Tape&, const Var& qkv, const AttentionWeights& weights, const Var& residual) = nullptr;
  Var (*deform_conv)(Tape&, const Var& x, const Var& offsets, Weight offset_bias, Weight weight) = nullptr;
  void (*masked_l1)(Tape&, const Var& a, const Tensor& b, const Tensor& mask) = nullptr;
  void (*ssim)(Tape&, const Var& x, const Tensor& y) = nullptr;
};

// As the models call them.
Headline shipped_code();

struct ShapeLimits {
  int channel_multiple = kPack, most_channels = kMaxChannels, side_multiple = 1, least_side = 1, image_multiple = 1;

  // What a shape would need, or nothing if it is allowed.
  std::optional<std::string> unmet_by(const Shape& shape) const;
};

struct OpCase {
  std::string name;
  Rig::Build build;
};

struct CaseRow {
  std::string name;
  std::function<void(Rig&, Tape&, Shape)> build;
  ShapeLimits limits;
  std::vector<Shape> small;                         // tested and timed
  std::vector<Shape> in_unet{}, in_docrestormer{};  // timed, at the model's batch in place of n

  OpCase at(const Shape& shape) const;
};

std::vector<CaseRow> case_table(const Headline& code = shipped_code());

// Every row at each of its small shapes.
std::vector<OpCase> all_cases();

}  // namespace rigging
}  // namespace inkmend
