#pragma once
#include "experiments/config/config.h"

namespace inkmend {

// Plans a step on stand-in pages, so that a run that cannot fit is refused before its dataset is made.
// All ranks call it together.
void rehearse_training(const Config& config, Device& device);

}  // namespace inkmend
