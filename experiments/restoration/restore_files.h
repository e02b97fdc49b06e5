#pragma once
#include "experiments/restoration/output_plan.h"
#include "experiments/restoration/restorer.h"

namespace inkmend {

// Restores and writes each page, while other threads decode the next and encode the previous ones.
// Goes on past a page that cannot be read, restored or written, and returns a message for each page, empty if it went
// well.
std::vector<std::string> restore_files(std::span<const PlannedPage> pages, Restorer& restorer);

}  // namespace inkmend
