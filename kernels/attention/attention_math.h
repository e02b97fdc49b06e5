// A team takes one row of a matrix. Within a launch a lane reads back only what it wrote itself.
#pragma once
#include "kernels/attention/attention.h"
#include "kernels/sum_rows/sum_rows_math.h"

namespace inkmend {
namespace attention {

constexpr float kLeastNorm = 1e-12F;

struct Row {
  int image, channel, d, head, first;  // `first` is the head's first channel

  INK_FN Row(const AttentionState& s, int index)
      : image(index / s.channels),
        channel(index % s.channels),
        d(s.head_channels()),
        head(channel / d),
        first(head * d) {}

  INK_FN float gate(const AttentionState& s) const { return s.gate ? s.gate[image * pad_to_pack(s.heads) + head] : 1; }

  // Visits this lane's packs among `count` columns.
  template <class Team, class Visit>
  static INK_FN void each(const Team& team, int count, const Visit& visit) {
    for (int j = team.lane * kPack; j < count; j += team.size * kPack) visit(j);
  }
  INK_FN bool in_head(int column) const { return column >= first && column < first + d; }
};

template <class T>
struct SoftmaxRow {
  AttentionFwd op;

  template <class Team>
  INK_FN void operator()(int index, const Team& team) const {
    const AttentionState& s = op.state;
    const int c = s.channels;
    const Row row(s, index);
    const float* squares = op.squares + row.image * op.chunks * 3 * c;
    float *inverse_norms = s.inverse_norms + row.image * 2 * c, *cosines = s.cosines + index * row.d,
          *weights = s.weights + index * row.d;

    float square = 0;
    for (int chunk = team.lane; chunk < op.chunks; chunk += team.size) square += squares[chunk * 3 * c + row.channel];
    const float inverse_q = 1 / fmaxf(sqrtf(team.sum(square)), kLeastNorm), temperature = s.temperature[row.head];
    if (team.lane == 0) inverse_norms[row.channel] = inverse_q;

    float peak = -INFINITY;
    Row::each(team, row.d, [&](int j) {
      const Pack inverse_k =
          1.0F / larger(root(sum_strided(squares + c + row.first + j, op.chunks, 3 * c)), splat(kLeastNorm));
      const Pack gram =
          sum_strided(op.grams + (row.image * op.splits * c + row.channel) * c + row.first + j, op.splits, c * c);
      const Pack cosine = gram * inverse_q * inverse_k;
      if (row.channel == row.first) store(inverse_norms + c + row.first + j, inverse_k);
      store(cosines + j, cosine);
      INK_UNROLL for (int i = 0; i < kPack; ++i) peak = fmaxf(peak, temperature * cosine[i]);
    });
    peak = team.largest(peak);
    const auto power = [&](int j) { return exponential(temperature * load(cosines + j) - peak); };
    float sum = 0;
    Row::each(team, row.d, [&](int j) { sum += total(power(j)); });
    const float share = 1 / team.sum(sum), gate = row.gate(s);

    T* blocks = static_cast<T*>(op.blocks) + index * c;
    Row::each(team, row.d, [&](int j) {
      const Pack weight = share * power(j);
      store(weights + j, weight);
      store(blocks + row.first + j, gate * weight);
    });
    Row::each(team, c, [&](int j) {
      if (!row.in_head(j)) store(blocks + j, Pack{});
    });
  }
};

struct SoftmaxGradientRow {
  AttentionBwd op;

  template <class Team>
  INK_FN void operator()(int index, const Team& team) const {
    const AttentionState& s = op.state;
    const Row row(s, index);
    const float *cosines = s.cosines + index * row.d, *weights = s.weights + index * row.d;
    float* gradient = op.dblocks + index * s.channels + row.first;
    float dgate = 0, dtemperature = 0;
    Row::each(team, row.d, [&](int j) { dgate += total(load(gradient + j) * load(weights + j)); });
    dgate = team.sum(dgate);
    Row::each(team, row.d, [&](int j) {
      const Pack dlogit = row.gate(s) * load(weights + j) * (load(gradient + j) - dgate);
      dtemperature += total(dlogit * load(cosines + j));
      store(gradient + j, s.temperature[row.head] * dlogit);
    });
    dtemperature = team.sum(dtemperature);
    if (team.lane == 0) op.row_sums[2 * index] = dtemperature, op.row_sums[2 * index + 1] = dgate;
  }
};

// A row of q takes a row of dS, and a row of k a column. The diagonal is what the channel's own norm passes back.
template <class T>
struct MixingRow {
  AttentionBwd op;

  template <class Team>
  INK_FN void operator()(int index, const Team& team) const {
    const AttentionState& s = op.state;
    const int c = s.channels, image = index / (2 * c), own = index % (2 * c), other_half = own < c ? c : 0;
    const Row row(s, image * c + own % c);
    const int within = row.channel - row.first, corner = image * c + row.first;
    const auto line = [&](const float* block, int stride, int j) {
      if (own < c) return load(block + within * stride + j);
      Pack column{};
      INK_UNROLL for (int i = 0; i < kPack; ++i) column[i] = block[(j + i) * stride + within];
      return column;
    };

    T* mixing = static_cast<T*>(op.mixing) + index * 2 * c;
    const float inverse = s.inverse_norms[index];
    float radial = 0;
    Row::each(team, row.d, [&](int j) {
      const Pack dcosine = line(op.dblocks + corner * c + row.first, c, j);
      radial += total(dcosine * line(s.cosines + corner * row.d, row.d, j));
      const int column = other_half + row.first + j;
      store(mixing + column, dcosine * inverse * load(s.inverse_norms + image * 2 * c + column));
    });
    radial = team.sum(radial);
    const float diagonal = inverse < 1 / kLeastNorm ? -radial * inverse * inverse : 0;
    Row::each(team, 2 * c, [&](int j) {
      if (row.in_head(j - other_half)) return;
      store(mixing + j, if_equal(lane_numbers(), splat(static_cast<float>(own - j)), splat(diagonal), Pack{}));
    });

    // The first rows also add up a head each.
    if (own >= pad_to_pack(s.heads)) return;
    float dtemperature = 0, dgate = 0;
    for (int i = team.lane; own < s.heads && i < row.d; i += team.size) {
      dtemperature += op.row_sums[2 * (image * c + own * row.d + i)];
      dgate += op.row_sums[2 * (image * c + own * row.d + i) + 1];
    }
    dtemperature = team.sum(dtemperature);
    dgate = team.sum(dgate);
    const int slot = image * pad_to_pack(s.heads) + own;
    if (team.lane == 0) op.dtemperature[slot] = dtemperature, op.dgate[slot] = dgate;
  }
};

}  // namespace attention

template <class Processor>
void run_each(Processor& processor, const AttentionFwd& op) {
  const AttentionState& s = op.state;
  with_type(s.type, [&]<class T>(T) { for_each_team(processor, s.images * s.channels, attention::SoftmaxRow<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const AttentionBwd& op) {
  const AttentionState& s = op.state;
  for_each_team(processor, s.images * s.channels, attention::SoftmaxGradientRow{op});
  with_type(s.type,
            [&]<class T>(T) { for_each_team(processor, s.images * 2 * s.channels, attention::MixingRow<T>{op}); });
}

}  // namespace inkmend
