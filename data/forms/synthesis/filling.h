// Writes invented values into the fields of a page.
#pragma once

#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/vocabulary.h"
#include "data/forms/synthesis/writing.h"

namespace inkmend {

struct Slot {
  Field field;
  Holds holds;
  bool printed_in = false;  // as with a rule before the cents, which OCR would read too
};

struct Entry {
  cv::Rect box;
  bool scored = false;
  Writing writing;  // without text or strokes in a scored field that was left empty
};

// In the order of the slots. Values keep inside their boxes, except some that are written by hand and not scored.
std::vector<Entry> fill_in(const std::vector<Slot>& slots, bool by_hand, double dpi, Dice& dice);

}  // namespace inkmend
