#pragma once
#include "experiments/restoration/flattening.h"

namespace inkmend {

// `restored`, with whatever ink of the scan it lacks drawn in. Needs no network, so it also holds where one has failed.
cv::Mat with_lost_ink(const cv::Mat& restored, const Flattened& flattened, double dpi);

}  // namespace inkmend
