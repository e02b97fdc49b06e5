// Where a restored page is likely to be wrong, for any model.
#pragma once
#include "experiments/restoration/restorer.h"

namespace inkmend {

// As Restorer::restore, but with the tiles, and the network's pooling, falling elsewhere on the page.
cv::Mat restore_shifted(Restorer& restorer, const cv::Mat& page);

// 8-bit grey, from 0 where there is no doubt. High where two restorations differ nearby and the pixel itself is halfway
// between ink and paper.
cv::Mat uncertainty_of(const cv::Mat& restored, const cv::Mat& shifted);

}  // namespace inkmend
