// The work of `inkmend align`.
#pragma once
#include "data/alignment/aligner.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {

struct AlignedPage {
  PlannedPage page;
  Alignment alignment{};  // without its pictures
  std::string failure{};  // names the file; empty if the page was written
};

// Aligns and writes several pages at once, and goes on past those that cannot be read, aligned or written.
std::vector<AlignedPage> align_files(std::span<const PlannedPage> pages, const Form& form);

// A line for each page that was written.
std::string to_plain_text(std::span<const AlignedPage> pages);
// An object for each page, and for each input that could not be opened.
std::string to_json_text(std::span<const AlignedPage> pages, std::span<const std::string> unopened);

}  // namespace inkmend
