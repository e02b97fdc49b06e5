#pragma once
#include <span>

#include "eval/word_reader.h"
#include "experiments/doubt/field_ink.h"
#include "experiments/doubt/values.h"

namespace inkmend {

// Its text and signals. The confidence is left to be worked out from those. `fields` are all of the page.
FieldValue read_field(const FilledPage& page, const Field& field, const WordReader& reader,
                      std::span<const Field> fields);

}  // namespace inkmend
