// Whole pages, from a PNG file to a PNG file, as `inkmend restore` makes them once its model is loaded.
#pragma once
#include <opencv2/core/types.hpp>

#include "bench/benchmark.h"

namespace inkmend::bench {

// Of --page.
cv::Size parse_page(const std::string& size);

// page/MODEL/WxH. An empty `size` takes one that suits the device.
void add_pages(Benchmarks& all, Device& device, const Options& options, const std::string& size);

}  // namespace inkmend::bench
