#pragma once
#include "nn/trainer.h"

namespace inkmend {

class StepBench {
 public:
  StepBench(Device& device, const ModelSpec& spec, int batch, int patch, std::optional<bool> recompute);

  void print_step(bool json);
  // Each launch is replayed alone, so one whose tensors fit in the cache looks faster than it is within a step.
  void print_profile();

 private:
  Device& device_;
  Model model_;
  PagePool pages_;
  Trainer trainer_;
};

}  // namespace inkmend
