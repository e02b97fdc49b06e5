// Which pixels are ink, and the measures that count them.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "eval/scores.h"

namespace inkmend {

// Two 8-bit masks of one size: 255 on ink, 0 on paper.
struct InkMasks {
  cv::Mat found;     // on the restored page
  cv::Mat truth;     // on the clean page
  cv::Mat region{};  // a form's fields, to which the F-measure and the DRDs keep; empty for the whole page
};

InkMasks find_ink(const cv::Mat& restored, const cv::Mat& clean, InkRule rule);

// The page in black and white by Otsu's threshold: the baseline that a model has to beat.
cv::Mat binarise_by_otsu(const cv::Mat& page);

std::optional<double> f_measure(const InkMasks& ink);

// Distance-reciprocal distortion, with DIBCO's weights and with those of the tax-form paper.
std::optional<double> drd(const InkMasks& ink);
std::optional<double> drd_paper(const InkMasks& ink);

// The share of the pixels of one mask that lie in another. Empty if it has none.
std::optional<double> share_within(const cv::Mat& part, const cv::Mat& region);

// Of the paper that is over two pixels from any true ink, the share that is found to be ink.
std::optional<double> false_ink(const InkMasks& ink);

}  // namespace inkmend
