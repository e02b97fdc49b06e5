// Reads the layout of a blank page from its pixels.
#pragma once

#include "data/forms/form.h"

namespace inkmend {

// For a page without fields: stretches of editable paper where one would write, which are table cells and the room
// above rules, or any open paper where those are few. They do not overlap.
std::vector<Field> find_places_to_write(const FormPage& page, double dpi);

std::vector<cv::Rect> find_printed_words(const FormPage& page, double dpi);

}  // namespace inkmend
