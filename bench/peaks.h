#pragma once
#include "bench/results.h"

namespace inkmend::bench {

// The best that the device gives a few probes, in about a second.
Peaks measure_peaks(Device& device);

}  // namespace inkmend::bench
