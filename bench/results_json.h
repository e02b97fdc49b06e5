#pragma once
#include "bench/results.h"

namespace inkmend::bench {

std::string to_json(const Results& results);

// A cut, foreign or newer text is refused in the name of `file`.
Results results_from_json(const std::string& text, const std::string& file);

}  // namespace inkmend::bench
