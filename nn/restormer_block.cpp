#include "nn/restormer_block.h"

#include "autograd/linear_ops.h"
#include "autograd/norm_ops.h"
#include "nn/layers.h"

namespace inkmend {
namespace {

// How a file's channels map to the kernels'. The feed-forward's two halves are each padded, and alternate.
struct Channels {
  int count, padded;
  std::vector<Axis> axes;

  static Channels plain(int count) { return {count, count, {{count, 1}}}; }
  static Channels halves(int half) { return {2 * half, 2 * pad_to_pack(half), {{2, 1}, {half, 2}}}; }
};

struct Branch {
  const char* name;
  int height, width;
};

// The branches' taps follow each other as rows of [taps, channels].
Filter filter_weights(const Scope& scope, Stencil stencil, const Channels& channels,
                      const std::vector<Branch>& branches) {
  const Weight weights = scope.reserve(weight_rows(stencil) * channels.padded);
  int64_t offset = weights.offset;
  for (const Branch& branch : branches) {
    const int taps = branch.height * branch.width;
    std::vector<Axis> axes = channels.axes;
    axes.push_back({taps, channels.padded});
    (scope / branch.name)
        .name("weight", {channels.count, 1, branch.height, branch.width}, offset, Initial::for_fan_in(taps), axes);
    offset += taps * channels.padded;
  }
  return {stencil, weights};
}

}  // namespace

RestormerBlock::RestormerBlock(const Scope& scope, int channels, int heads, BlockStyle style) : name_(scope.path()) {
  const Scope attn = scope / "attn", ffn = scope / "ffn";
  const Channels qkv = Channels::plain(3 * channels);
  norm1_ = norm_weights(scope / "norm1" / "body", channels);
  qkv_ = conv_weight(attn / "qkv", channels, qkv.count, 1);
  attention_ = {.heads = heads,
                .filter = style.directional ? filter_weights(attn, Stencil::Cross, qkv,
                                                             {{"qkv_dwconv_h", 1, 5}, {"qkv_dwconv_v", 5, 1}})
                                            : filter_weights(attn, Stencil::Square, qkv, {{"qkv_dwconv", 3, 3}}),
                .temperature = attn.reserve(heads),
                .project_out = conv_weight(attn / "project_out", channels, channels, 1)};
  attn.name("temperature", {heads, 1, 1}, attention_.temperature.offset, {.centre = 1});

  const int hidden = channels * 266 / 100;
  const Channels both = Channels::halves(hidden);
  norm2_ = norm_weights(scope / "norm2" / "body", channels);
  project_in_ = ffn.reserve(both.padded * channels);
  (ffn / "project_in")
      .name("weight", {both.count, channels, 1, 1}, project_in_.offset, Initial::for_fan_in(channels),
            {{2, channels}, {hidden, 2 * channels}, {channels, 1}});
  gate_filter_ = style.multiscale ? filter_weights(ffn, Stencil::Tall, both, {{"dwconv_wide", 5, 3}, {"dwconv", 3, 3}})
                                  : filter_weights(ffn, Stencil::Square, both, {{"dwconv", 3, 3}});
  project_out_ = conv_weight(ffn / "project_out", hidden, channels, 1);
}

Var RestormerBlock::operator()(Tape& t, Var x, const Var& gate) const {
  t.layer(name_ + ".attn");
  x = t.recomputable(x, [this, gate](Tape& tape, const Var& in) {
    const Var qkv = linear(tape, layer_norm(tape, in, norm1_), qkv_);
    return transposed_attention(tape, qkv, attention_, gate, in);
  });
  t.layer(name_ + ".ffn");
  return t.recomputable(x, [this](Tape& tape, const Var& in) {
    Var hidden = linear(tape, layer_norm(tape, in, norm2_), project_in_);
    hidden = gated_filter(tape, hidden, gate_filter_);
    return linear(tape, hidden, project_out_, in);
  });
}

}  // namespace inkmend
