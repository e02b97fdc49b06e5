// Whole training steps, on pages that are already on the device.
#pragma once
#include "bench/benchmark.h"
#include "nn/trainer.h"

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

// Pages of noise for a model, since zeros run faster than real data does.
PagePool noise_pages(Device& device, const Signature& signature, int patch);

// The first step of the shallow model on small patches, beside the CPU's in float32. Throws if they differ.
Check check_step(Device& device, const StepWork& work);

std::optional<std::string> patch_obstacle(const ModelSpec& spec, int patch);

// The step's row, after its profile's if the options ask for one.
Benchmark step_benchmark(const std::string& name, Device& device, const StepWork& work, const Options& options);

// step/MODEL/NxHxW
void add_steps(Benchmarks& all, Device& device, const Options& options);

}  // namespace inkmend::bench
