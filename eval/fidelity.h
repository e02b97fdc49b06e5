// Measures on the pixels themselves. Both images are 8-bit, of one size and type.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace inkmend {

// Peak 255, over all channels, and where `region` is not zero if it is given. Empty for identical images.
std::optional<double> psnr(const cv::Mat& restored, const cv::Mat& clean, const cv::Mat& region = {});

// Gaussian window 11, σ 1.5, valid positions only, averaged over channels. Empty if the window does not fit.
std::optional<double> ssim(const cv::Mat& restored, const cv::Mat& clean);

}  // namespace inkmend
