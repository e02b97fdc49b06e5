// Sections of a study's report that show pages. Where one cannot be read, they say so and go on.
#pragma once
#include "experiments/report/study/analysis.h"

namespace inkmend {

// The same crops of test pages under every variant, and each variant's worst pages.
std::string test_gallery_html(const Analysis& analysis);

// The pages of the study's gallery folder, which have no clean version.
std::string real_gallery_html(const Analysis& analysis);

}  // namespace inkmend
