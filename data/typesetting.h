// Shapes and draws text of any script with Pango.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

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

// Pango would silently take another.
bool is_font_installed(const std::string& family);

}  // namespace inkmend
