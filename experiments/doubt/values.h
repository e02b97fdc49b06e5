// What was read in the fields of forms.
#pragma once
#include <map>

#include "data/forms/form.h"

namespace inkmend {

// Numbers by name: the signals of a field, of which an absent one is 0, or their weights.
using Signals = std::map<std::string, double>;

struct FieldValue {
  Field field;
  std::string text{};         // X in a check box that is ticked
  double confidence = 0;      // the probability that the text is right
  double ocr_confidence = 0;  // Tesseract's own, in its least sure word
  Signals signals{};          // none if the scan does not show the field
};

struct PageValues {
  std::string name;  // of the restored page: its path below the output folder, without .png
  std::string scan;
  std::vector<FieldValue> values{};
};

}  // namespace inkmend
