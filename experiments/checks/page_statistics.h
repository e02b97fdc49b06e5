// How a page looks, in a few numbers that need no clean page.
#pragma once
#include <array>
#include <opencv2/core/mat.hpp>

namespace inkmend {

inline constexpr std::array kPageStatistics{"mean",  "contrast", "ink_share",   "sharpness",
                                            "noise", "entropy",  "edge_density"};
using PageStatistics = cv::Vec<double, kPageStatistics.size()>;

// Of 8-bit grey pixels, where `covered`, if given, is not zero. A fiftieth is left out at each edge, since a table or a
// scanner's lid may show there.
PageStatistics page_statistics(const cv::Mat& page, const cv::Mat& covered = {});

}  // namespace inkmend
