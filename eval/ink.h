// Which pixels are ink, and the measures that count them.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "eval/scores.h"

namespace inkmend {

// Two 8-bit masks of one size: 255 on ink, 0 on paper.
struct InkMasks {
  cv::Mat found;  // on the restored page
  cv::Mat truth;  // on the clean page
};

InkMasks find_ink(const cv::Mat& restored, const cv::Mat& clean, InkRule rule);

// The page in black and white by Otsu's threshold: the baseline that a model has to beat.
cv::Mat binarise_by_otsu(const cv::Mat& page);

std::optional<double> f_measure(const InkMasks& ink);

// Distance-reciprocal distortion, with DIBCO's weights and with those of the tax-form paper.
std::optional<double> drd(const InkMasks& ink);
std::optional<double> drd_paper(const InkMasks& ink);

}  // namespace inkmend
