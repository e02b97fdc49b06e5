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
  bool recomputes = false;  // whether activations are computed twice in order to fit
  cv::Size page{};
  int64_t tiles = 0, tiles_timed = 0;  // where these differ, page_seconds is scaled up from a part of the page
};

// The largest page of a form, or the first page of other data.
cv::Size page_size_of(const Config& config);

int64_t count_tiles(cv::Size page, int tile);

// The two halves of measure_pace. Each fills its own members, and throws if the device's memory is too small.
void time_training(const Config& config, Device& device, double seconds, Pace& pace);
void time_restoring(const Config& config, cv::Size page, Device& device, double seconds, Pace& pace);

// Times made-up pages, so no dataset is made. Goes on for about `seconds`, but at least for one step and one tile.
Pace measure_pace(const Config& config, Device& device, double seconds);

}  // namespace inkmend
