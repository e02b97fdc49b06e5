// The project's own form, of an invented tax authority. form.h declares its PDF.
#pragma once

#include "data/forms/placed_field.h"

namespace inkmend {

// Adds to the fields read from that PDF what a PDF cannot say: what they hold, and which are scored.
void describe_registration_fields(PlacedFields& fields);

}  // namespace inkmend
