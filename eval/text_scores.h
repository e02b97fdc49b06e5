// Character, word and syllable error rates of what OCR read.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace inkmend {

// The fewest edits that turn a reference into what was read. Adding them up over pages gives the micro-average.
struct Edits {
  int64_t substitutions = 0, insertions = 0, deletions = 0;
  int64_t length = 0;  // of the reference

  int64_t total() const { return substitutions + insertions + deletions; }
  std::optional<double> rate() const;  // a fraction, which may pass 1; empty if the reference is
  Edits& operator+=(const Edits& other);
  bool operator==(const Edits&) const = default;
};

struct TextScores {
  Edits characters;  // code points
  Edits words;       // split at spaces
  Edits syllables;   // split at spaces, tsheg and shad

  TextScores& operator+=(const TextScores& other);
};

struct TextMeasure {
  std::string_view name;
  Edits TextScores::*edits;
};

inline constexpr std::array kTextMeasures{TextMeasure{"cer", &TextScores::characters},
                                          TextMeasure{"wer", &TextScores::words},
                                          TextMeasure{"ser", &TextScores::syllables}};

enum class TextFolding {
  kNone,
  kUpperNoAccents,  // as forms are scored; only Latin letters lose their marks
};

// NFC, with each run of spaces and line ends as one space, and none at either end.
std::string normalise_text(std::string_view text, TextFolding folding = TextFolding::kNone);

// Two texts are the same value if these are equal: in upper case, without Latin accents and without spaces.
std::string essence_of(std::string_view text);

// Normalises both UTF-8 texts and compares them.
TextScores score_text(std::string_view read, std::string_view reference, TextFolding folding = TextFolding::kNone);

struct Coverage {
  int64_t found = 0, words = 0;
};

// How many of the reference's words were read anywhere at least once. Words are compared in upper case, without Latin
// accents and without the punctuation around them.
Coverage word_coverage(std::string_view read, std::string_view reference);

}  // namespace inkmend
