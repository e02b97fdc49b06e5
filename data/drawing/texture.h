// Random fields and tints for made-up pages. Images are CV_32F, with 0 for black and 1 for white.
#pragma once

#include <opencv2/core.hpp>

namespace inkmend {

// Smooth noise with mean 0 and deviation near 1, whose features measure about `feature` pixels.
cv::Mat smooth_noise(cv::Size size, cv::Size2d feature, cv::RNG& random);

cv::Mat white_noise(cv::Size size, double deviation, cv::RNG& random);

// 0 where `field` is at most `from`, 1 where it is at least `to`, and linear between.
cv::Mat ramp(const cv::Mat& field, double from, double to);

// One channel as 8-bit pixels. With three `channels`, they are `image` times red, green and blue of `tint`.
cv::Mat to_pixels(const cv::Mat& image, int channels, const cv::Vec3f& tint);

}  // namespace inkmend
