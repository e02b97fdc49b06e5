// Whole training steps, on pages that are already on the device.
#pragma once
#include "bench/benchmark.h"
#include "nn/workload.h"

namespace inkmend::bench {

// A model's name, or "docrestormer" for a Restormer with all four additions.
ModelSpec spec_named(const std::string& name);

// With one block a stage, which has the same kernels. Dozens of untrained blocks magnify bf16's rounding to several
// percent, here as in PyTorch, and a check could not tell that from a fault.
ModelSpec shallow(ModelSpec spec);

struct StepWork {
  ModelSpec spec;
  int batch, patch;
  std::optional<bool> recompute{};
};

// A model in the last stage of its training, whose first step has been run.
struct Training {
  Model model;
  PagePool pages;
  Trainer trainer;
  StepRecord first;

  Training(Device& device, const StepWork& work);
};

// The larger relative error of the loss and the gradient's norm.
double step_error(const StepRecord& actual, const StepRecord& expected);

// The first step of the shallow model on small patches, beside the CPU's in float32. Throws if they differ.
Check check_step(Device& device, const StepWork& work);

std::optional<std::string> patch_obstacle(const ModelSpec& spec, int patch);

// The step's row, after its profile's if the options ask for one.
Benchmark step_benchmark(const std::string& name, Device& device, const StepWork& work, const Options& options);

struct NamedStep {
  std::string name;  // step/MODEL/NxHxW
  StepWork work;
};
std::vector<NamedStep> usual_steps(const Device& device, const Options& options);
void add_steps(Benchmarks& all, Device& device, const Options& options);

}  // namespace inkmend::bench
