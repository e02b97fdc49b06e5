#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// Whatever changes from step to step lives on the device, since a graph freezes its arguments.
struct StepState {
  int64_t step = 0;
  int32_t failed = 0;  // a loss or gradient was not finite; nothing changes from then on
  float gradient_scale = 0, decay = 0, step_size = 0, second_correction = 0;
};

// One AdamW step, as PyTorch takes it. With g the gradient clipped to `clip_norm`, and m̂ and v̂ corrected for bias:
//     m += (1 − β₁)·(g − m)      v += (1 − β₂)·(g² − v)      w = w·(1 − rate·weight_decay) − rate·m̂ / (√v̂ + ε)
// Three launches: the gradient's squares, the step's scalars, the update.
// Layout: flat buffers of a multiple of kPack floats.
// Bytes: g read twice, and w, m and v read and written: 32 a weight, and 2 for its rounded copy.
struct AdamW {
  static const char* name() { return "adamw"; }
  int count;
  float *weights, *first_moments, *second_moments;
  const float* gradients;
  Bf16* rounded_weights;  // or null
  double beta1, beta2, epsilon, weight_decay, clip_norm;
  const float *rates, *loss;
  float* records;  // the loss and the gradient's norm of each step
  StepState* state;
  Partials squares;
  bool ends_step = true;  // otherwise an update of other weights follows, and takes this one's place in the records

  Cost cost() const { return {int64_t{rounded_weights ? 34 : 32} * count}; }
};
void run(Cpu& cpu, const AdamW& op);
void run(Cuda& gpu, const AdamW& op);

// Takes an update back if a later part of its step has failed.
// Bytes: only the state, unless it has.
struct UndoIfFailed {
  static const char* name() { return "undo_if_failed"; }
  AdamW update;
  const float* before;  // [3, count]: the weights and both moments

  Cost cost() const { return {sizeof(StepState)}; }  // of a step that has not failed
};
void run(Cpu& cpu, const UndoIfFailed& op);
void run(Cuda& gpu, const UndoIfFailed& op);

}  // namespace inkmend
