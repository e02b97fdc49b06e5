// Takes a fillable PDF apart: its fields, and what it prints when nobody has filled it in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/forms/placed_field.h"

namespace inkmend {

struct EmptiedPdf {
  std::string bytes;  // of a PDF that shows what the blank prints: no values, comments or screen-only parts
  std::vector<PlacedFields> pages;
};

EmptiedPdf take_out_fields(std::string_view pdf);

}  // namespace inkmend
