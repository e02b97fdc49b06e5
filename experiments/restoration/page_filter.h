// The methods that are not trained, whose keys are in nn/filters.cpp.
#pragma once
#include <opencv2/core/mat.hpp>

#include "nn/model_spec.h"

namespace inkmend {

// From a whole 8-bit grey page to another of its size.
cv::Mat filter_page(const ModelSpec& spec, const cv::Mat& page);

}  // namespace inkmend
