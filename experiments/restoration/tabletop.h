// A photo shows the table where the sheet is smaller than its blank, or its corners curl away.
#pragma once
#include <opencv2/core/mat.hpp>

namespace inkmend {

// The aligned scan with its paper continued over the table, and over the margins that are `unseen`, which may be empty.
cv::Mat without_table(const cv::Mat& aligned, const cv::Mat& blank, const cv::Mat& unseen, double dpi);

}  // namespace inkmend
