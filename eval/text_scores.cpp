#include "eval/text_scores.h"

#include <glib.h>

#include <algorithm>
#include <set>
#include <vector>

#include "data/text/unicode.h"
#include "eval/levenshtein.h"

namespace inkmend {
namespace {

// Tibetan vowel signs and subjoined letters are marks too, so only marks on Latin letters go.
std::string upper_without_accents(const std::string& text) {
  g_autofree char* upper = g_utf8_strup(text.c_str(), -1);
  g_autofree char* decomposed = g_utf8_normalize(upper, -1, G_NORMALIZE_NFD);
  std::string plain;
  bool on_latin = false;
  for (const char* at = decomposed; *at; at = g_utf8_next_char(at)) {
    const gunichar point = g_utf8_get_char(at);
    const bool is_mark = g_unichar_ismark(point);
    if (!is_mark) on_latin = g_unichar_get_script(point) == G_UNICODE_SCRIPT_LATIN;
    if (!is_mark || !on_latin) plain.append(at, g_utf8_next_char(at) - at);
  }
  return plain;
}

std::vector<std::u32string_view> split(std::u32string_view text, std::u32string_view separators) {
  std::vector<std::u32string_view> parts;
  for (size_t start = text.find_first_not_of(separators); start != text.npos;) {
    const size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::vector<std::u32string> bare_words(std::string_view text) {
  const std::u32string points = code_points(normalise_text(text, TextFolding::kUpperNoAccents));
  std::vector<std::u32string> words;
  for (std::u32string_view word : split(points, U" ")) {
    while (!word.empty() && g_unichar_ispunct(word.front())) word.remove_prefix(1);
    while (!word.empty() && g_unichar_ispunct(word.back())) word.remove_suffix(1);
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// A cost holds the edits in its upper half and how many of them are insertions or deletions in its lower half, so of
// equally short alignments the one with most substitutions wins.
template <class Sequence>
Edits count_edits(const Sequence& read, const Sequence& reference) {
  const int64_t cost = costs_of_prefixes(read, reference, kSubstitution + 1).back();
  const int64_t edits = cost / kSubstitution, gaps = cost % kSubstitution;
  const int64_t surplus = std::ssize(read) - std::ssize(reference);  // insertions less deletions
  return {.substitutions = edits - gaps,
          .insertions = (gaps + surplus) / 2,
          .deletions = (gaps - surplus) / 2,
          .length = std::ssize(reference)};
}

}  // namespace

std::optional<double> Edits::rate() const {
  if (length == 0) return std::nullopt;
  return static_cast<double>(total()) / static_cast<double>(length);
}

Edits& Edits::operator+=(const Edits& other) {
  substitutions += other.substitutions;
  insertions += other.insertions;
  deletions += other.deletions;
  length += other.length;
  return *this;
}

TextScores& TextScores::operator+=(const TextScores& other) {
  for (const TextMeasure& measure : kTextMeasures) this->*measure.edits += other.*measure.edits;
  return *this;
}

std::string normalise_text(std::string_view text, TextFolding folding) {
  const std::string collapsed = collapse_spaces(text);
  return to_nfc(folding == TextFolding::kUpperNoAccents ? upper_without_accents(collapsed) : collapsed);
}

std::string essence_of(std::string_view text) {
  std::string essence = normalise_text(text, TextFolding::kUpperNoAccents);
  std::erase(essence, ' ');
  return essence;
}

TextScores score_text(std::string_view read, std::string_view reference, TextFolding folding) {
  // The space, both tshegs and every kind of shad.
  constexpr std::u32string_view kSyllableEnds = U" \u0F0B\u0F0C\u0F08\u0F0D\u0F0E\u0F0F\u0F10\u0F11\u0F12\u0F14";
  const std::u32string got = code_points(normalise_text(read, folding));
  const std::u32string wanted = code_points(normalise_text(reference, folding));
  return {.characters = count_edits(got, wanted),
          .words = count_edits(split(got, U" "), split(wanted, U" ")),
          .syllables = count_edits(split(got, kSyllableEnds), split(wanted, kSyllableEnds))};
}

Coverage word_coverage(std::string_view read, std::string_view reference) {
  const std::vector<std::u32string> got = bare_words(read), wanted = bare_words(reference);
  const std::set<std::u32string> seen(got.begin(), got.end());
  return {std::count_if(wanted.begin(), wanted.end(), [&](const auto& word) { return seen.contains(word); }),
          std::ssize(wanted)};
}

}  // namespace inkmend
