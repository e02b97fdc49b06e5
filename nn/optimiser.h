// AdamW over a model's flat buffers. The step's number, its rate and its record live on the device.
#pragma once
#include "autograd/tape.h"
#include "kernels/adamw/adamw.h"
#include "nn/parameters.h"
#include "nn/trainer.h"

namespace inkmend {

class Optimiser {
 public:
  // An update of the adversary, and what its weights and moments were before it.
  struct Reversible {
    AdamW update;
    Tensor before;
  };

  // With a rate for each step.
  Optimiser(Model& model, const AdamWSettings& settings, const std::vector<float>& rates);

  // For tapes that train.
  FlatBuffers buffers() const { return parameters_.buffers(gradients_); }
  // On the device.
  const int64_t* step() const;

  // Each records an update by the loss of a tape whose backward pass is done. The second ends the step, and takes
  // the first back if the step has failed.
  Reversible update_adversary(Tape& t) const;
  void end_step(Tape& t, const std::optional<Reversible>& adversary) const;

  // These wait for the device.
  StepState progress() const;
  std::vector<StepRecord> records(int64_t first, int64_t count) const;
  NamedTensors first_moments() const { return parameters_.read(first_moments_); }
  NamedTensors second_moments() const { return parameters_.read(second_moments_); }
  // Takes all but the weights.
  void resume(const TrainState& state);

 private:
  AdamW update(Tape& t, Weight run, bool ends_step) const;

  Device& device_;
  const Parameters& parameters_;
  AdamWSettings settings_;
  Buffer gradients_ = parameters_.zeros(), first_moments_ = parameters_.zeros(), second_moments_ = parameters_.zeros();
  Buffer rates_, records_, state_;
};

}  // namespace inkmend
