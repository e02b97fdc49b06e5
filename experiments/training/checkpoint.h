// checkpoint.h5: all that an exact resume needs.
#pragma once
#include <filesystem>
#include <string>

#include "experiments/training/history.h"

namespace inkmend {

struct Checkpoint {
  std::string run_id{};       // of the run that it belongs to
  std::string computed_on{};  // the device, precision and threads of its last steps
  double seconds = 0;         // spent on training, over all starts
  TrainState state{};
  NamedTensors best_weights{};  // of History::best_epoch(); kept only under early stopping
  History history{};
};

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

// A cut, damaged, foreign or newer file is refused by name.
Checkpoint read_checkpoint(const std::filesystem::path& path);

// Without holding the tensors in memory.
History read_history(const std::filesystem::path& path);

}  // namespace inkmend
