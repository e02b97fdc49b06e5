// What flattening takes for light or for paper, though it is neither: bold stamps, bars, highlighter and labels.
#pragma once
#include "experiments/restoration/flattening.h"

namespace inkmend {

// `restored`, shaded as the scan is under each mark that is broader than a stroke. Unlike a shadow, it has sharp edges.
cv::Mat with_broad_marks(const cv::Mat& restored, const cv::Mat& blank, const Flattened& flattened);

// 255 around whatever is light on the scan where the blank is solid black, such as a label on a heading's bar.
cv::Mat light_on_dark(const cv::Mat& blank, const Flattened& flattened);

}  // namespace inkmend
