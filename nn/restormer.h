#pragma once
#include "nn/network.h"

namespace inkmend {

// Restormer, which with the switches dcle, directional, multiscale and sapm is DocRestormer.
ModelKind restormer_model();

}  // namespace inkmend
