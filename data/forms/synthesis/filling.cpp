#include "data/forms/synthesis/filling.h"

#include <glib.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "data/forms/synthesis/hands.h"
#include "data/forms/synthesis/values.h"

namespace inkmend {
namespace {

constexpr double kLetterWidth = 0.6;  // ems, of a wide font on average
constexpr double kSpillChance = 0.25;
constexpr size_t kScoredWhereNoneIsMarked = 10;

int length_of(const std::string& text) { return static_cast<int>(g_utf8_strlen(text.c_str(), -1)); }

cv::Rect2d grown(const cv::Rect2d& box, double x, double y) {
  return {box.x - x, box.y - y, box.width + 2 * x, box.height + 2 * y};
}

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

class Clerk {
 public:
  Clerk(bool by_hand, double dpi, Dice& dice)
      : by_hand_(by_hand),
        mm_(dpi / kMillimetresAnInch),
        dice_(dice),
        style_(by_hand ? some_hand(mm_, dice) : some_typewriter(mm_, dice)),
        capitals_(dice.chance(0.5)),
        filer_(dice) {}

  Writing tick(const Field& field) {
    Writing writing = started(field);
    writing.pen = std::min(writing.pen, rounded(std::min(field.box.width, field.box.height) / 5.0));
    const double reach = spills(field) ? 0.4 * field.box.height : -writing.pen;
    writing.strokes = tick_in(grown(field.box, reach, reach), dice_);
    return writing;
  }

  // A field that is `skipped` still takes its turn, so that the second surname stays the second.
  std::optional<Writing> write(const Slot& slot, bool check_digit_follows, bool skipped) {
    const Field& field = slot.field;
    const bool comb = field.kind == FieldKind::kComb && field.max_length > 0;
    const double margin = std::min(0.25 * mm_, 0.08 * std::min(field.box.width, field.box.height));
    const cv::Rect2d inner = grown(field.box, -margin, -margin);
    const cv::Rect2d room = spills(field) ? grown(inner, 2 * mm_, 1.2 * mm_) : inner;

    Writing style = started(field);
    if (comb) style.cell = static_cast<double>(field.box.width) / field.max_length;
    style.size =
        rounded(std::min({style.size, room.height * (by_hand_ ? 1.1 : 0.95), (comb ? style.cell : room.width) * 1.1}));
    const int lines = field.multiline ? std::max(1, static_cast<int>(inner.height / (kLinePitch * style.size))) : 1;
    const int line_length = std::max(1, static_cast<int>(room.width / (kLetterWidth * style.size)));
    const int limit = field.max_length > 0 ? field.max_length : 1000;
    // A value may count on being shrunk a little.
    const int characters = comb ? limit : std::min(limit, lines * line_length * 5 / 4);

    Value value = filer_.invent({slot.holds, characters, comb, check_digit_follows});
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

 private:
  bool spills(const Field& field) { return by_hand_ && !field.scored && dice_.chance(kSpillChance); }

  Writing started(const Field& field) {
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

  static void place(Writing& writing, const Field& field, double indent, double baseline) {
    const cv::Rect& box = field.box;
    const bool at_right = field.justification == Justification::kRight;
    if (writing.cell > 0) {
      writing.at = {box.x + (at_right ? field.max_length - length_of(writing.text) : 0) * writing.cell, baseline};
      return;
    }
    writing.justification = field.justification;
    writing.at = {box.x + indent + (box.width - 2 * indent) * static_cast<int>(field.justification) / 2, baseline};
  }

  bool by_hand_;
  double mm_;
  Dice& dice_;
  Writing style_;
  bool capitals_;
  Filer filer_;
};

// One of each group, and some of those that stand alone.
std::set<const Slot*> boxes_to_tick(const std::vector<Slot>& slots, Dice& dice) {
  std::set<const Slot*> ticked;
  std::map<std::string, std::vector<const Slot*>> groups;
  for (const Slot& slot : slots) {
    if (slot.field.kind != FieldKind::kCheck) continue;
    if (!slot.field.group.empty()) {
      groups[slot.field.group].push_back(&slot);
    } else if (dice.chance(0.4)) {
      ticked.insert(&slot);
    }
  }
  for (const auto& [name, members] : groups) ticked.insert(dice.one_of(members));
  return ticked;
}

bool is_followed_by_check_digit(const std::vector<Slot>& slots, size_t index) {
  for (size_t i = index + 1; i < slots.size() && slots[i].holds != Holds::kIdentifier; ++i) {
    if (slots[i].holds == Holds::kCheckDigit) return true;
  }
  return false;
}

// OCR reads plain lines of several characters best, and so tells most about the restoration there.
void choose_what_to_score(std::vector<Entry>& entries, const std::vector<size_t>& candidates, Dice& dice) {
  std::multimap<double, size_t> by_merit;
  for (const size_t i : candidates) {
    by_merit.emplace(dice.between(0, 1) - std::min(length_of(entries[i].writing.text), 4), i);
  }
  auto best = by_merit.begin();
  for (size_t n = 0; n < std::min(kScoredWhereNoneIsMarked, by_merit.size()); ++n)
    entries[best++->second].scored = true;
}

std::vector<Entry> fill_leaving_empty(double share, const std::vector<Slot>& slots, bool by_hand, double dpi,
                                      Dice& dice) {
  Clerk clerk(by_hand, dpi, dice);
  const std::set<const Slot*> ticked = boxes_to_tick(slots, dice);
  std::vector<Entry> entries;
  std::vector<size_t> plain_lines;
  bool any_marked = false;
  for (size_t i = 0; i < slots.size(); ++i) {
    const Field& field = slots[i].field;
    if (field.kind == FieldKind::kCheck) {
      if (ticked.contains(&slots[i])) entries.push_back({field.box, false, clerk.tick(field)});
      continue;
    }
    any_marked |= field.scored;
    const Holds holds = slots[i].holds;
    const bool derived = holds == Holds::kCheckDigit || holds == Holds::kTotal;
    const bool part_of_date = holds == Holds::kYear || holds == Holds::kMonth || holds == Holds::kDay;
    const bool skipped = !derived && !part_of_date && dice.chance(field.scored ? share / 3 : share);
    const std::optional<Writing> writing =
        clerk.write(slots[i], holds == Holds::kIdentifier && is_followed_by_check_digit(slots, i), skipped);
    if (writing && !slots[i].printed_in && writing->cell == 0 && writing->text.find('\n') == std::string::npos) {
      const cv::Rect2d ink = bounds_of(*writing);
      if (field.box.contains(ink.tl()) && field.box.contains(ink.br())) plain_lines.push_back(entries.size());
    }
    if (writing || field.scored)
      entries.push_back({field.box, field.scored, writing.value_or(Writing{.name = field.name})});
  }
  if (!any_marked) choose_what_to_score(entries, plain_lines, dice);
  return entries;
}

}  // namespace

std::vector<Entry> fill_in(const std::vector<Slot>& slots, bool by_hand, double dpi, Dice& dice) {
  std::vector<Entry> entries = fill_leaving_empty(dice.between(0.02, 0.3), slots, by_hand, dpi, dice);
  const auto readable = [](const Entry& entry) { return entry.scored && !entry.writing.text.empty(); };
  if (std::any_of(entries.begin(), entries.end(), readable)) return entries;
  return fill_leaving_empty(0, slots, by_hand, dpi, dice);
}

}  // namespace inkmend
