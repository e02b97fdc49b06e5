// What people add to a form beside its values: signatures, stamps, circles, notes and the like.
#pragma once

#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/writing.h"

namespace inkmend {

struct MarkedPage {
  cv::Mat blank;
  double dpi;
  std::vector<cv::Rect> words;   // that are printed on it
  std::vector<cv::Rect> fields;  // which marks mostly keep out of
  std::vector<cv::Rect> scored;  // which they never touch
};

std::vector<Writing> invent_marks(const MarkedPage& page, Dice& dice);

}  // namespace inkmend
