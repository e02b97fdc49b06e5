#pragma once
#include "experiments/restoration/flattening.h"

namespace inkmend {

struct FoundInk {
  cv::Mat page;      // the restored one, with whatever ink of the scan it lacked drawn in
  cv::Mat covered;   // 255 where other ink has taken the place of the blank's print, as on a label
  cv::Mat possible;  // 255 where the scan is at all darker than the restored page explains
};

// Needs no network, so it also holds where one has failed. `overflow` is 255 where the restored writing may go on, as
// it does beside a field.
FoundInk find_lost_ink(const cv::Mat& restored, const cv::Mat& blank, const cv::Mat& overflow,
                       const Flattened& flattened);

}  // namespace inkmend
