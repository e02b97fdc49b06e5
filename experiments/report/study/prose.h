// The sections of a study's report that are told in words.
#pragma once
#include "experiments/report/study/analysis.h"

namespace inkmend {

// The scale, what has finished, and what the headline measures decide.
std::string summary_html(const Analysis& analysis);

// The runs that failed, with their messages, and those that are missing. Empty if all have finished.
std::string unfinished_html(const Analysis& analysis);

// Hardware, versions, the reference's config, and how each variant differs from it.
std::string setup_html(const Analysis& analysis);

}  // namespace inkmend
