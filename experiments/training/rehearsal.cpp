#include "experiments/training/rehearsal.h"

#include "kernels/collective/group.h"
#include "kernels/cpu/require_memory.h"
#include "nn/workload.h"

namespace inkmend {

void rehearse_training(const Config& config, Device& device) {
  if (!signature_of(config.model).trained) return;
  Model model(device, config.model, config.trainer.seed);
  // No plan of a step knows of the checkpoint: the weights, both moments, the best weights twice, and copies in
  // passing. A CPU also has the gradients and moments themselves still to come.
  const int floats_each = device.kind() == DeviceKind::Cpu ? 10 : 7;
  require_memory(4.0 * floats_each * static_cast<double>(model.parameter_count()) * device.group().place().local_ranks,
                 "training a model of this size", "lower model.width");
  const PagePool pages = noise_pages(device, model.signature(), config.trainer.patch);
  const Trainer trainer(model, pages, config.trainer);
}

}  // namespace inkmend
