#include "data/forms/synthesis/filling.h"

#include <algorithm>
#include <map>
#include <set>

#include "data/forms/synthesis/clerk.h"

namespace inkmend {
namespace {

constexpr size_t kScoredWhereNoneIsMarked = 10;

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
        clerk.write(field, holds, holds == Holds::kIdentifier && is_followed_by_check_digit(slots, i), skipped);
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
