// What a gallery shows of a page.
#pragma once
#include "experiments/scoring/scorer.h"

namespace inkmend {

// A piece of at most `size`, where there is both writing and damage. No restored page has a say, so the choice cannot
// flatter one.
cv::Rect telling_crop(const PagePair& pair, cv::Size size = {384, 224});

// "TITLE, 31.20 dB, CER 0.0310"
std::string page_caption(std::string_view title, const ScoredPage& page);
// ", CER 0.0310", or nothing.
std::string describe_errors(const std::optional<Reading>& reading);

}  // namespace inkmend
