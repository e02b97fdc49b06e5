// What rendered pages say.
#pragma once

#include <opencv2/core.hpp>
#include <string>

#include "data/splits.h"

namespace inkmend {

// At least `bytes` of UTF-8: phrases of syllables that Tibetan spelling allows, and that mean nothing.
std::string made_up_tibetan(size_t bytes, cv::RNG& random);

// At least `bytes` of `text`, from the start of a random word or syllable, going round at the end. A text of at least
// ten times `bytes` is first cut 7:1:2, so that no passage is in two splits.
std::string passage_of(std::string_view text, Split split, size_t bytes, cv::RNG& random);

}  // namespace inkmend
