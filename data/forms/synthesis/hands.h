// The fonts, pens and inks that forms are filled with. Each function gives a Writing that has yet to say something.
#pragma once

#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/writing.h"

namespace inkmend {

// `mm` is the pixels in a millimetre.
Writing some_typewriter(double mm, Dice& dice);
Writing some_hand(double mm, Dice& dice);

// Turns writing that a hand did into pencil or blue ballpoint, within the same bounds. The seed chooses the pen.
void change_pen(Writing& writing, uint32_t seed);

// Throws, naming the package, unless the fonts of typewriters and, if asked, of hands are installed.
void require_fonts(bool hands_too);

// The strokes of a tick or a cross that keep inside `box`.
std::vector<Polyline> tick_in(const cv::Rect2d& box, Dice& dice);

std::string in_capitals(const std::string& text);

}  // namespace inkmend
