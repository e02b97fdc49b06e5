// Convolutions and products.
#include "autograd/linear_ops.h"
#include "bench/cases/families.h"

namespace inkmend {
inline namespace rigging {
namespace {

// 0 outputs are as many as the inputs.
template <int kOutputs>
void conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(conv(t, x, rig.weight((kOutputs > 0 ? kOutputs : s.c) * 9 * s.c), 3));
}

// Down to twice the channels, and up to half.
void strided_conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(conv(t, x, rig.weight(2 * s.c * 16 * s.c), 4, 2));
}

void transposed_conv_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(transposed_conv(t, x, rig.weight(s.c * 16 * pad_to_pack(s.c / 2)), 4, 2));
}

void linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(linear(t, x, rig.weight(3 * s.c * s.c)));
}

void residual_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), residual = rig.activation(s.with_channels(24));
  rig.output(linear(t, x, rig.weight(24 * s.c), residual));
}

void biased_linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(linear(t, x, random_map(rig, s.c, 24)));
}

void scaled_linear_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s), residual = rig.activation(s.with_channels(24));
  const Affine map = random_map(rig, s.c, 24);
  rig.output(scaled_linear(t, x, map, rig.weight(24), residual));
}

void shared_input_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  const Var first = linear(t, x, rig.weight(8 * s.c));
  rig.output(linear(t, x, rig.weight(16 * s.c)));
  rig.output(first);
}

}  // namespace

std::vector<CaseRow> linear_cases() {
  // clang-format off
  return {
      {"conv", conv_case<0>, kAnyPacks, {{2, 7, 5, 8}}, unet_levels()},
      {"conv_to_24", conv_case<24>, kAnyPacks, {{2, 7, 5, 8}, {1, 1, 3, 32}}, {}, {{0, 128, 128, 48}}},
      {"strided_conv", strided_conv_case, {kPack, kMaxChannels / 2, 2}, {{2, 6, 10, 8}, {1, 2, 2, 24}}},
      {"transposed_conv", transposed_conv_case, kAnyPacks, {{2, 3, 5, 8}, {1, 1, 2, 48}}},
      {"linear", linear_case, kAnyPacks, {{2, 7, 5, 8}, {1, 16, 16, 64}}, {}, block_levels()},
      {"residual", residual_case, kAnyPacks, {{2, 7, 5, 16}}},
      {"biased_linear", biased_linear_case, kAnyPacks, {{2, 7, 5, 16}, {3, 1, 1, 8}}},
      {"scaled_linear", scaled_linear_case, kAnyPacks, {{2, 7, 5, 16}, {1, 3, 2, 520}}},
      {"shared_input", shared_input_case, kAnyPacks, {{2, 3, 5, 24}}, {}, {{0, 128, 128, 48}}},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
