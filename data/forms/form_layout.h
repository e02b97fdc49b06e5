// Lays out a form of US Letter size from top to bottom, and numbers its boxes. Lengths are in points.
#pragma once

#include "data/forms/pdf_drawing.h"

namespace inkmend::layout {

inline constexpr double kLeft = 30, kWidth = 552, kRule = 0.6, kTint = 0.9;
inline constexpr Lettering kCaption{6.5};

struct Cell {
  double width;
  std::string name, caption, holds;
  int cells = 0;  // of a comb
  bool scored = false;
};

struct Choice {
  std::string name, caption;
};

class Layout {
 public:
  PdfDrawing page{{612, 792}};
  double y = 60;  // under the title

  void heading(const std::string& title);
  void row(const std::vector<Cell>& cells);
  // In rows of four. With a `group`, only one is ticked.
  void choices(const std::string& question, const std::string& group, const std::vector<Choice>& options);
  void small_print(cv::Point2d baseline, const std::vector<std::string>& lines);
  void frame(const cv::Rect2d& box, double grey);

 private:
  void caption(const cv::Rect2d& box, const std::string& text);
  void add_field(const Cell& cell, cv::Rect2d box);

  int number_ = 0;
};

}  // namespace inkmend::layout
