#include "bench/cases.h"

#include <fmt/core.h>

#include "autograd/loss_ops.h"
#include "autograd/norm_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/cases/families.h"

namespace inkmend {
inline namespace rigging {

std::optional<std::string> ShapeLimits::unmet_by(const Shape& s) const {
  if (s.c % channel_multiple != 0 || s.c > most_channels) {
    if (channel_multiple == most_channels) return fmt::format("C = {}", most_channels);
    return fmt::format("C a multiple of {}, up to {}", channel_multiple, most_channels);
  }
  if (s.h % side_multiple != 0 || s.w % side_multiple != 0)
    return fmt::format("H and W multiples of {}", side_multiple);
  if (s.h < least_side || s.w < least_side) return fmt::format("H and W of at least {}", least_side);
  if (s.n % image_multiple != 0) return fmt::format("N a multiple of {}", image_multiple);
  return {};
}

OpCase CaseRow::at(const Shape& shape) const {
  return {name + "/" + to_string(shape), [build = build, shape](Rig& rig, Tape& t) { build(rig, t, shape); }};
}

Headline shipped_code() {
  return {
      .group_norm = [](Tape& t, const Var& x, Weight affine) { return group_norm_relu(t, x, affine).full; },
      .mdta = [](Tape& t, const Var& qkv, const AttentionWeights& weights,
                 const Var& residual) { return transposed_attention(t, qkv, weights, {}, residual); },
      .deform_conv = [](Tape& t, const Var& x, const Var& offsets, Weight bias,
                        Weight weight) { return linear(t, deform_samples(t, x, offsets, bias), weight); },
      .masked_l1 = [](Tape& t, const Var& a, const Tensor& b, const Tensor& mask) { add_l1_loss(t, 1, a, b, mask); },
      .ssim = [](Tape& t, const Var& x, const Tensor& y) { add_ssim_loss(t, 1, x, y); }};
}

std::vector<CaseRow> case_table(const Headline& code) {
  std::vector<CaseRow> table;
  for (const std::vector<CaseRow>& family :
       {linear_cases(), channel_cases(code), image_cases(code), attention_cases(code), stroke_cases(code),
        feature_cases(), step_cases()}) {
    table.insert(table.end(), family.begin(), family.end());
  }
  return table;
}

std::vector<OpCase> all_cases() {
  std::vector<OpCase> cases;
  for (const CaseRow& row : case_table()) {
    for (const Shape& shape : row.small) cases.push_back(row.at(shape));
  }
  return cases;
}

}  // namespace rigging
}  // namespace inkmend
