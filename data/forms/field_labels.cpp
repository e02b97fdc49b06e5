#include "data/forms/field_labels.h"

#include <glib.h>

#include <algorithm>
#include <limits>

namespace inkmend {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
// In points.
constexpr double kOverlap = 3, kFarthestAbove = 8, kFarthestAfter = 20, kFarthestBefore = 450;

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
    if (!phrases.back().text.empty() && box.x - phrases.back().box.br().x > box.height) phrases.emplace_back();
    Phrase& phrase = phrases.back();
    phrase.text += (after_space && !phrase.text.empty() ? " " : "") + text;
    phrase.box |= box;
    phrase.letters += g_unichar_isalpha(character);
    after_space = false;
  }
  std::erase_if(phrases, [](const Phrase& phrase) { return phrase.letters < 2; });
  return phrases;
}

// How unlikely it is that the phrase names the field.
double remoteness(const cv::Rect2d& phrase, const PlacedField& placed) {
  const cv::Rect2d& box = placed.points;
  const double middle = phrase.y + phrase.height / 2;
  const bool level = middle > box.y && middle < box.br().y;
  const double before = box.x - phrase.br().x, after = phrase.x - box.br().x, above = box.y - phrase.br().y;
  if (level && placed.field.kind == FieldKind::kCheck && after > -kOverlap && after < kFarthestAfter) return after;
  if (level && before > -kOverlap && before < kFarthestBefore)
    return kFarthestAfter + std::min(before, 60 + before / 100);
  // A caption starts over its box, unlike the line of a list that happens to pass there.
  const bool starts_over = phrase.x > box.x - kFarthestAfter && phrase.x < box.br().x - kOverlap;
  if (!level && starts_over && above > -kOverlap && above < kFarthestAbove) {
    return kFarthestAfter + kOverlap + above + std::abs(phrase.x - box.x) / 10;
  }
  return kFar;
}

}  // namespace

void label_from_print(PlacedFields& fields, const std::vector<PdfDocument::Character>& print) {
  const std::vector<Phrase> phrases = phrases_of(print);
  for (PlacedField& placed : fields) {
    if (!placed.field.label.empty()) continue;
    double least = kFar;
    for (const Phrase& phrase : phrases) {
      const double candidate = remoteness(phrase.box, placed);
      if (candidate >= least) continue;
      least = candidate;
      placed.field.label = phrase.text;
    }
  }
}

}  // namespace inkmend
