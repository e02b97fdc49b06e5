#include "data/forms/synthesis/clerk.h"

#include <glib.h>

#include <algorithm>
#include <sstream>

#include "data/forms/synthesis/hands.h"
#include "data/geometry.h"

namespace inkmend {
namespace {

constexpr double kLetterWidth = 0.6;  // ems, of a wide font on average
constexpr double kSpillChance = 0.25;

// Takes off the last word, or the last letter of the only one.
void shorten(std::string& text) {
  const size_t space = text.rfind(' ');
  text.resize(space != text.npos ? space : g_utf8_prev_char(text.c_str() + text.size()) - text.c_str());
}

std::string wrapped(const std::string& text, int line_length) {
  std::istringstream words(text);
  std::string lines;
  int used = 0;
  for (std::string word; words >> word; used += length_of(word) + 1) {
    if (used + length_of(word) > line_length) used = 0;
    lines += (lines.empty() ? "" : used == 0 ? "\n" : " ") + word;
  }
  return lines;
}

// Moves the writing into `room`, and shrinks it by up to a third. Says whether that was enough.
bool fit(Writing& writing, const cv::Rect2d& room) {
  for (const double least = writing.size * 0.66; writing.size >= least;) {
    const cv::Rect2d ink = bounds_of(writing);
    const cv::Point2d before = room.tl() - ink.tl(), after = room.br() - ink.br();
    const bool keeps_to_cells = writing.cell == 0 || (before.x <= 0 && after.x >= 0);
    if (before.x <= after.x && before.y <= after.y && keeps_to_cells) {
      writing.move_by({std::clamp(0.0, before.x, after.x), std::clamp(0.0, before.y, after.y)});
      return true;
    }
    writing.size =
        rounded(writing.size * std::min({1.0, room.width / ink.width, room.height / ink.height}) * 0.97 - 0.01);
  }
  return false;
}

void place(Writing& writing, const Field& field, double indent, double baseline) {
  const cv::Rect& box = field.box;
  const bool at_right = field.justification == Justification::kRight;
  if (writing.cell > 0) {
    writing.at = {box.x + (at_right ? field.max_length - length_of(writing.text) : 0) * writing.cell, baseline};
    return;
  }
  writing.justification = field.justification;
  writing.at = {box.x + indent + (box.width - 2 * indent) * static_cast<int>(field.justification) / 2, baseline};
}

}  // namespace

int length_of(const std::string& text) { return static_cast<int>(g_utf8_strlen(text.c_str(), -1)); }

Clerk::Clerk(bool by_hand, double dpi, Dice& dice)
    : by_hand_(by_hand),
      mm_(dpi / kMillimetresAnInch),
      dice_(dice),
      style_(by_hand ? some_hand(mm_, dice) : some_typewriter(mm_, dice)),
      capitals_(dice.chance(0.5)),
      filer_(dice) {}

Writing Clerk::tick(const Field& field) {
  Writing writing = started(field);
  writing.pen = std::min(writing.pen, rounded(std::min(field.box.width, field.box.height) / 5.0));
  const double reach = spills(field) ? 0.4 * field.box.height : -writing.pen;
  writing.strokes = tick_in(widened<double>(field.box, reach, reach), dice_);
  return writing;
}

std::optional<Writing> Clerk::write(const Field& field, Holds holds, bool check_digit_follows, bool skipped) {
  const bool comb = field.kind == FieldKind::kComb && field.max_length > 0;
  const double margin = std::min(0.25 * mm_, 0.08 * std::min(field.box.width, field.box.height));
  const cv::Rect2d inner = widened<double>(field.box, -margin, -margin);
  const cv::Rect2d room = spills(field) ? widened(inner, 2 * mm_, 1.2 * mm_) : inner;

  Writing style = started(field);
  if (comb) style.cell = static_cast<double>(field.box.width) / field.max_length;
  style.size =
      rounded(std::min({style.size, room.height * (by_hand_ ? 1.1 : 0.95), (comb ? style.cell : room.width) * 1.1}));
  const int lines = field.multiline ? std::max(1, static_cast<int>(inner.height / (kLinePitch * style.size))) : 1;
  const int line_length = std::max(1, static_cast<int>(room.width / (kLetterWidth * style.size)));
  const int limit = field.max_length > 0 ? field.max_length : 1000;
  // A value may count on being shrunk a little.
  const int characters = comb ? limit : std::min(limit, lines * line_length * 5 / 4);

  Value value = filer_.invent({holds, characters, comb, check_digit_follows});
  if (skipped) return {};
  if ((capitals_ || comb) && value.holds != Holds::kEmail) value.text = in_capitals(value.text);
  const double indent = std::min(dice_.between(0.3, by_hand_ ? 5 : 1.5) * mm_, 0.2 * inner.width);
  const double drop = dice_.within(by_hand_ ? 0.15 : 0.05);
  for (; !value.text.empty(); shorten(value.text)) {
    Writing writing = style;
    writing.text = lines > 1 ? wrapped(value.text, line_length) : value.text;
    place(writing, field, indent,
          lines > 1 ? inner.y + style.size : inner.y + inner.height / 2 + (0.35 + drop) * style.size);
    if (length_of(value.text) <= limit && fit(writing, room)) {
      filer_.written(value);
      return writing;
    }
    if (!value.may_be_cut()) break;
  }
  return {};
}

bool Clerk::spills(const Field& field) { return by_hand_ && !field.scored && dice_.chance(kSpillChance); }

Writing Clerk::started(const Field& field) {
  Writing writing = style_;
  writing.name = field.name;
  if (!by_hand_) return writing;
  writing.size *= dice_.between(0.85, 1.15);
  writing.angle = field.kind == FieldKind::kText
                      ? rounded(dice_.within(60.0 * field.box.height / (field.box.width + 20 * field.box.height)))
                      : 0;
  writing.seed = dice_.seed();
  return writing;
}

}  // namespace inkmend
