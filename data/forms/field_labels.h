#pragma once

#include "data/forms/placed_field.h"
#include "data/pages/pdf_document.h"

namespace inkmend {

// Gives each field that has no label the phrase printed above or before it, or after a check box. A field
// with no such phrase continues its column or row, and takes its neighbour's label.
void label_from_print(PlacedFields& fields, const std::vector<PdfDocument::Character>& print);

}  // namespace inkmend
