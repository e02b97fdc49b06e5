#pragma once
#include "bench/results.h"

namespace inkmend::bench {

// A page that needs no network and no script: the roofline, bandwidth by size, and the table.
std::string roofline_html(const Results& results);

}  // namespace inkmend::bench
