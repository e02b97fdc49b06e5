#pragma once
#include "experiments/restoration/flattening.h"

namespace inkmend {

// `restored`, with whatever ink of the scan it lacks drawn in. Needs no network, so it also holds where one has failed.
// `overflow` is 255 where the restored writing may go on, as it does beside a field.
cv::Mat with_lost_ink(const cv::Mat& restored, const cv::Mat& blank, const cv::Mat& overflow,
                      const Flattened& flattened);

}  // namespace inkmend
