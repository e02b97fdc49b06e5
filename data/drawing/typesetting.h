// Shapes and draws text of any script with Pango.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace inkmend {

struct TextBlock {
  std::string font;  // a family
  double font_size;  // pixels an em
  double line_pitch;
  cv::Rect2d box;  // takes as many whole lines as fit
};

struct TypesetText {
  cv::Mat coverage;  // 8-bit: 255 where ink covers a pixel
  std::string text;  // the lines that were drawn, each ending in \n
};

// A character that no installed font has is an error. Threads may call it at once.
TypesetText typeset(const std::string& text, const TextBlock& block, cv::Size page);

using Polyline = std::vector<cv::Point2d>;

// In ems, from the start of the baseline; y points down.
struct TextOutline {
  std::vector<Polyline> loops;  // to be filled by the non-zero rule
  double advance = 0;
};

// One line in `font`, a family and a style as in "Liberation Sans Bold". No other font stands in for it, or for a
// character that it lacks: both are errors. Threads may call it at once.
TextOutline outline_text(const std::string& text, const std::string& font);

// Pango would silently take another.
bool is_font_installed(const std::string& family);

}  // namespace inkmend
