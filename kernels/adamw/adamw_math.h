#pragma once
#include "kernels/adamw/adamw.h"
#include "kernels/core/pack.h"

namespace inkmend::adamw {

// Σ g² over every `step`th pack of a chunk, from its `first`.
INK_FN float sum_squares(const AdamW& op, int chunk, int first, int step) {
  const Range packs = part_of(op.count / kPack, op.squares.rows, chunk);
  Pack sum{};
  for (int pack = packs.begin + first; pack < packs.end; pack += step) {
    const Pack g = load(op.gradients + pack * kPack);
    sum += g * g;
  }
  return total(sum);
}

INK_FN double power(double base, int64_t exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

INK_FN void begin_step(const AdamW& op, float squares) {
  StepState& state = *op.state;
  if (state.failed != 0) return;
  const float norm = sqrtf(squares);
  op.records[2 * state.step] = *op.loss;
  op.records[2 * state.step + 1] = norm;
  if (!(fabsf(*op.loss) + norm < INFINITY)) {
    state.failed = 1;
    return;
  }
  const double rate = op.rates[state.step];
  const int64_t updates = state.step + 1;
  if (op.ends_step) state.step = updates;
  state.gradient_scale = op.clip_norm > 0 ? fminf(1, static_cast<float>(op.clip_norm) / (norm + 1e-6F)) : 1;
  state.decay = static_cast<float>(1 - rate * op.weight_decay);
  state.step_size = static_cast<float>(rate / (1 - power(op.beta1, updates)));
  state.second_correction = static_cast<float>(1 / sqrt(1 - power(op.beta2, updates)));
}

struct UpdatePack {
  AdamW op;
  float first_share = static_cast<float>(1 - op.beta1), second_share = static_cast<float>(1 - op.beta2);
  float epsilon = static_cast<float>(op.epsilon);

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack;
    const StepState state = *op.state;
    Pack g = load(op.gradients + i), w = load(op.weights + i);
    Pack first = load(op.first_moments + i), second = load(op.second_moments + i);
    if (state.failed != 0) return;
    g = g * state.gradient_scale;
    first += first_share * (g - first);
    second += second_share * (g * g - second);
    w = w * state.decay - state.step_size * first / (root(second) * state.second_correction + epsilon);
    store(op.first_moments + i, first);
    store(op.second_moments + i, second);
    store(op.weights + i, w);
    if (op.rounded_weights) store(op.rounded_weights + i, w);
  }
};

struct UndoPack {
  UndoIfFailed undo;

  INK_FN void operator()(int pack) const {
    const AdamW& op = undo.update;
    if (op.state->failed == 0) return;
    const int i = pack * kPack;
    const Pack w = load(undo.before + i);
    store(op.weights + i, w);
    if (op.rounded_weights) store(op.rounded_weights + i, w);
    store(op.first_moments + i, load(undo.before + op.count + i));
    store(op.second_moments + i, load(undo.before + 2 * op.count + i));
  }
};

}  // namespace inkmend::adamw
