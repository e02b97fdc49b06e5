#pragma once
#include "kernels/core/device.h"

namespace inkmend {

struct SelfCheck {
  int steps;
  double loss_before, loss_after;  // on the same crops

  bool passed() const { return loss_after < 0.7 * loss_before; }
};

// Trains a tiny U-Net on drawn pages for a moment, and restores one.
SelfCheck run_self_check(Device& device);

}  // namespace inkmend
