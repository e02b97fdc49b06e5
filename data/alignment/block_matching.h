#pragma once

#include <vector>

#include "data/alignment/curl.h"
#include "data/alignment/overlay.h"

namespace inkmend {

// Where small blocks of the blank's print lie in the scan, if within six pixels. The blocks are `step` apart.
std::vector<Shift> match_blocks(const Overlay& overlay, int step);

}  // namespace inkmend
