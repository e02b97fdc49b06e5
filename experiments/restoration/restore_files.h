#pragma once
#include "experiments/restoration/output_plan.h"
#include "experiments/restoration/restorer.h"

namespace inkmend {

class Extras;
struct Form;

struct FormUse {
  const Form* form = nullptr;  // that each page is aligned to; null for pages that are no forms
  bool exact_fusion = false;
};

// Restores and writes each page. Goes on past a page that cannot be read, aligned, restored or written, and returns a
// message for each page, empty if it went well.
std::vector<std::string> restore_files(std::span<const PlannedPage> pages, Restorer& restorer, const FormUse& use = {},
                                       Extras* extras = nullptr);

}  // namespace inkmend
