#include "data/forms/form_layout.h"

#include <fmt/core.h>

namespace inkmend::layout {
namespace {

constexpr double kRowHeight = 28, kCaptionHeight = 10, kClearance = 2.5;
constexpr Lettering kSmallPrint{6};

}  // namespace

void Layout::heading(const std::string& title) {
  frame({kLeft, y, kWidth, 12}, 0.8);
  page.write({kLeft + 4, y + 8.8}, title, {.size = 7.5, .bold = true});
  y += 12;
}

void Layout::row(const std::vector<Cell>& cells) {
  double x = kLeft;
  for (const Cell& cell : cells) {
    const cv::Rect2d box(x, y, cell.width, kRowHeight);
    frame(box, cell.holds == "total" || cell.holds == "check_digit" ? kTint : 1);
    caption(box, cell.caption);
    add_field(cell, {x, y + kCaptionHeight, cell.width, kRowHeight - kCaptionHeight - 1.5});
    x += cell.width;
  }
  y += kRowHeight;
}

void Layout::choices(const std::string& question, const std::string& group, const std::vector<Choice>& options) {
  constexpr size_t kColumns = 4;
  constexpr double kPitch = 12;
  const size_t rows = (options.size() + kColumns - 1) / kColumns;
  const cv::Rect2d box(kLeft, y, kWidth, 12 + kPitch * static_cast<double>(rows));
  frame(box, 1);
  caption(box, question);
  for (size_t i = 0; i < options.size(); ++i) {
    const size_t line = i / kColumns, column = i % kColumns;
    const cv::Rect2d square(kLeft + 12 + 135 * static_cast<double>(column),
                            y + 11.5 + kPitch * static_cast<double>(line), 9, 9);
    page.outline(square, kRule);
    page.write({square.x + 13, square.y + 7}, options[i].caption, {7});
    page.add_field({{.name = options[i].name, .kind = FieldKind::kCheck, .label = options[i].caption, .group = group},
                    {square.x + 1, square.y + 1, 7, 7}});
  }
  y += box.height;
}

void Layout::small_print(cv::Point2d baseline, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) {
    page.write(baseline, line, kSmallPrint);
    baseline.y += 7.2;
  }
}

void Layout::frame(const cv::Rect2d& box, double grey) {
  if (grey < 1) page.fill(box, grey);
  page.outline(box, kRule);
}

void Layout::caption(const cv::Rect2d& box, const std::string& text) {
  page.write({box.x + 3, box.y + 7.3}, fmt::format("{}. {}", ++number_, text), kCaption);
}

void Layout::add_field(const Cell& cell, cv::Rect2d box) {
  Field field{
      .name = cell.name, .label = cell.caption, .holds = cell.holds, .max_length = cell.cells, .scored = cell.scored};
  if (cell.holds == "amount" || cell.holds == "total") field.justification = Justification::kRight;
  if (cell.cells > 0) field.kind = FieldKind::kComb;
  box.x += kClearance;
  box.width -= 2 * kClearance;
  for (int i = 1; i < cell.cells; ++i) {
    const double x = box.x + box.width * i / cell.cells;
    page.line({x, y + kRowHeight - 5}, {x, y + kRowHeight}, kRule);
  }
  page.add_field({field, box});
}

}  // namespace inkmend::layout
