#include "data/forms/field_labels.h"

#include <glib.h>

#include <algorithm>
#include <limits>

namespace inkmend {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
// In points.
constexpr double kOverlap = 3, kCloseAbove = 8, kFarthestAbove = 24, kFarthestAfter = 20, kLastResort = 1000;

struct Phrase {
  std::string text;
  cv::Rect2d box;
  int letters = 0;
};

// Runs of words, without the dots that lead to a box and the numbers of lines.
std::vector<Phrase> phrases_of(const std::vector<PdfDocument::Character>& print) {
  std::vector<Phrase> phrases(1);
  bool after_space = false;
  for (const auto& [text, box] : print) {
    const gunichar character = g_utf8_get_char(text.c_str());
    if (character == '\n') phrases.emplace_back();
    if (g_unichar_isspace(character) || (after_space && character == '.')) {
      after_space = true;
      continue;
    }
    const cv::Rect2d run = phrases.back().box;
    const bool apart = box.x - run.br().x > box.height || std::abs(box.br().y - run.br().y) > box.height / 8;
    if (!run.empty() && apart) phrases.emplace_back();
    after_space |= box.x - run.br().x > box.height / 5;
    Phrase& phrase = phrases.back();
    phrase.text += (after_space && !phrase.text.empty() ? " " : "") + text;
    phrase.box |= box;
    phrase.letters += g_unichar_isalpha(character);
    after_space = false;
  }
  std::erase_if(phrases, [](const Phrase& phrase) { return phrase.letters < 2; });
  return phrases;
}

bool is_level_with(const cv::Rect2d& thing, const cv::Rect2d& box) {
  const double middle = thing.y + thing.height / 2;
  return middle > box.y && middle < box.br().y;
}

bool is_gap(double gap, double widest) { return gap > -kOverlap && gap < widest; }

// The fields that a field follows: in its row, and in the column of a table.
struct Neighbours {
  const PlacedField *left = nullptr, *above = nullptr;
};

Neighbours neighbours_of(const cv::Rect2d& box, const PlacedFields& fields) {
  Neighbours found;
  for (const PlacedField& other : fields) {
    const cv::Rect2d& at = other.points;
    if (other.field.kind == FieldKind::kCheck) continue;
    const bool is_nearer = !found.left || at.x > found.left->points.x;
    if (is_level_with(at, box) && at.x < box.x && is_nearer) found.left = &other;
    if (std::abs(at.x - box.x) < kOverlap && at.y < box.y && is_gap(box.y - at.br().y, kOverlap)) found.above = &other;
  }
  return found;
}

// How unlikely it is that the phrase names the field: best after a check box, then close above or before, then far
// before.
double remoteness(const cv::Rect2d& phrase, const PlacedField& placed, const Neighbours& neighbours) {
  const cv::Rect2d& box = placed.points;
  if (is_level_with(phrase, box)) {
    const double before = box.x - phrase.br().x, after = phrase.x - box.br().x;
    if (placed.field.kind == FieldKind::kCheck && is_gap(after, kFarthestAfter)) return after - kFarthestAfter;
    const bool is_cut_off = neighbours.left && phrase.x < neighbours.left->points.x;
    return before > -kOverlap && !is_cut_off ? before : kFar;
  }
  // A caption starts over its box, unlike the line of a list that happens to pass there.
  const double above = box.y - phrase.br().y, indent = phrase.x - box.x;
  if (indent < -kFarthestAfter || indent > box.width - kOverlap || !is_gap(above, kFarthestAbove)) return kFar;
  return (above < kCloseAbove ? kOverlap : kLastResort) + above + std::abs(indent) / 50;
}

// A caption with the lines of it that come before.
std::string whole_caption(const std::vector<Phrase>& phrases, size_t last) {
  constexpr size_t kMostLines = 3;
  std::string text = phrases[last].text;
  for (size_t i = last; i > 0 && last - i + 1 < kMostLines; --i) {
    const cv::Rect2d &line = phrases[i].box, &before = phrases[i - 1].box;
    if (!is_gap(line.y - before.br().y, kOverlap) || std::abs(line.x - before.x) > kFarthestAfter) break;
    text.insert(0, phrases[i - 1].text + " ");
  }
  return text;
}

std::string label_of(const PlacedField& placed, const PlacedFields& fields, const std::vector<Phrase>& phrases) {
  const Neighbours neighbours = neighbours_of(placed.points, fields);
  double least = kFar;
  size_t best = 0;
  for (size_t i = 0; i < phrases.size(); ++i) {
    const double candidate = remoteness(phrases[i].box, placed, neighbours);
    if (candidate < least) std::tie(least, best) = std::pair(candidate, i);
  }
  if (least == kFar) {
    const PlacedField* continued = neighbours.above ? neighbours.above : neighbours.left;
    return continued ? continued->field.label : "";
  }
  return is_level_with(phrases[best].box, placed.points) ? phrases[best].text : whole_caption(phrases, best);
}

}  // namespace

void label_from_print(PlacedFields& fields, const std::vector<PdfDocument::Character>& print) {
  const std::vector<Phrase> phrases = phrases_of(print);
  for (PlacedField& placed : fields) {
    if (placed.field.label.empty()) placed.field.label = label_of(placed, fields, phrases);
  }
}

}  // namespace inkmend
