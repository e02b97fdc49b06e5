// What a config's method costs.
#pragma once
#include "experiments/config/config.h"

namespace inkmend {

// Counted, so the same on every machine. All are 0 for a method without a network.
struct Size {
  int64_t parameters = 0;
  double patch_flops = 0;  // of restoring one training patch; a multiply-add is two
  double pixel_flops = 0;  // the same for one pixel, which compares methods with other patches
};

Size size_of(const Config& config);

struct Pace {
  double step_seconds = 0;  // 0 for a method that is not trained
  double page_seconds = 0;  // restoring one of the config's pages by tiles
  int64_t peak_bytes = 0;   // of training: weights, gradients, moments and activations, without the pages
};

// Times made-up pages, so no dataset is made. Goes on for about `seconds`, but at least for one step and one tile.
Pace measure_pace(const Config& config, Device& device, double seconds);

}  // namespace inkmend
