// The gated filters and transposed attention.
#include "bench/cases/families.h"

namespace inkmend {
inline namespace rigging {
namespace {

Filter random_filter(Rig& rig, Stencil stencil, int channels) {
  const int count = weight_rows(stencil) * channels;
  return {stencil, rig.weight(count, Noise{11, 0.25F, 0.5F})};
}

template <Stencil kStencil>
void gate_case(Rig& rig, Tape& t, Shape s) {
  const Var x = rig.activation(s);
  rig.output(gated_filter(t, x, random_filter(rig, kStencil, s.c)));
}

// q, k, v and the output's gradient share a signal. With independent noise, the temperature's gradient would be a sum
// that cancels down to its rounding.
struct AttentionInputs {
  static constexpr Noise kSignal{2};
  Var qkv, residual, gate;
  AttentionWeights weights;

  AttentionInputs(Rig& rig, Shape s, Stencil stencil, int heads, bool gated)
      : qkv(rig.activation(s.with_channels(3 * s.c),
                           [c = s.c](int64_t i) {
                             return std::round(32 * (Noise{5}(i) + 2 * kSignal(i / (3 * c) * c + i % c))) / 32;
                           })),
        residual(rig.activation(s, Noise{3, 0, 0.1F})),
        gate(gated ? rig.image({1, 1, s.n, pad_to_pack(heads)}) : Var{}),
        weights{heads, random_filter(rig, stencil, 3 * s.c), rig.weight(heads, Noise{4, 4, 1}),
                rig.weight(s.c * s.c, [c = s.c](int64_t i) {
                  return i / c == i % c ? 1 : Noise{6, 0, 0.1F}(i);
                })} {}
};

constexpr int kHeadChannels = 48;  // in the models

void mdta_case(const Headline& code, Rig& rig, Tape& t, Shape s) {
  const AttentionInputs in(rig, s, Stencil::Square, s.c % kHeadChannels == 0 ? s.c / kHeadChannels : 1, false);
  rig.output(code.mdta(t, in.qkv, in.weights, in.residual), in.kSignal);
}

void gated_mdta_case(Rig& rig, Tape& t, Shape s) {
  const AttentionInputs in(rig, s, Stencil::Cross, s.c / (s.c % kHeadChannels == 0 ? kHeadChannels : kPack), true);
  rig.output(transposed_attention(t, in.qkv, in.weights, in.gate, in.residual), in.kSignal);
}

}  // namespace

std::vector<CaseRow> attention_cases(const Headline& code) {
  const std::vector<Shape> hidden_levels{{0, 128, 128, 512}, {0, 64, 64, 512}, {0, 16, 16, 2048}};
  // clang-format off
  return {
      {"square_gate", gate_case<Stencil::Square>, kTwoPacks, {{2, 1, 2, 16}, {1, 19, 35, 48}}, {}, hidden_levels},
      {"tall_gate", gate_case<Stencil::Tall>, kTwoPacks,
       {{2, 3, 5, 16}, {2, 33, 18, 80}, {1, 70, 50, 256}}, {}, hidden_levels},
      {"biased_gate", gate_case<Stencil::Simple>, kTwoPacks, {{2, 1, 2, 16}, {2, 35, 19, 80}}},
      {"mdta", std::bind_front(mdta_case, code), kBlockChannels,
       {{2, 3, 5, 8}, {1, 32, 40, 48}, {1, 4, 4, 264}, {2, 5, 3, 96}}, {}, block_levels()},
      {"gated_mdta", gated_mdta_case, kBlockChannels, {{2, 17, 19, 24}, {3, 4, 6, 144}}, {}, block_levels()},
  };
  // clang-format on
}

}  // namespace rigging
}  // namespace inkmend
