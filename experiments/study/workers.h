// Carries out a study's runs on this machine, several at a time.
#pragma once
#include "experiments/study/jobs.h"
#include "kernels/core/device.h"

namespace inkmend {

struct Workers {
  int count = 1;
  int threads = 1;                  // of each
  int speedup = 1;                  // over one of them, since more than the machine has room for gain nothing
  std::vector<std::string> gpus{};  // as CUDA_VISIBLE_DEVICES names them; workers take them in turn
};

// `count` of them, or else one for each GPU, or one on a CPU. From then on this process computes as one of them would.
Workers share_machine(std::optional<DeviceKind> kind, std::optional<int> count);

// A run that fails is marked, and the others go on. On SIGINT or SIGTERM all save their state, and this throws.
void run_locally(const StudyPlan& plan, const Workers& workers, const CommandLine& device_arguments);

}  // namespace inkmend
