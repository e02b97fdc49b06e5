#include "data/manuscripts/page_text.h"

#include <glib.h>

#include <span>

namespace inkmend {
namespace {

using Letters = std::string_view;

constexpr size_t kLongestWord = 100;  // bytes
constexpr Letters kTsheg = "་", kShad = "།";

// What may stand before the vowel. An entry that is repeated is drawn more often.
constexpr Letters kPlain[] = {"ཀ", "ཁ", "ག", "ང", "ཅ", "ཆ", "ཇ", "ཉ", "ཏ", "ཐ", "ད", "ན", "པ", "ཕ", "བ", "མ", "ཙ", "ཚ",
                              "ཞ", "ཟ", "འ", "ཡ", "ར", "ལ", "ཤ", "ས", "ཧ", "ད", "ན", "པ", "བ", "མ", "ཡ", "ར", "ལ", "ས"};
constexpr Letters kStacked[] = {"ཀྱ", "ཁྱ", "གྱ",  "ཕྱ",  "བྱ",  "མྱ",  "ཁྲ",  "གྲ",  "དྲ",  "ཕྲ",  "བྲ", "སྲ", "གླ",
                                "བླ", "ཟླ", "སླ",  "རྐ",  "རྒ",  "རྗ",  "རྟ",  "རྡ",  "རྣ",  "རྩ",  "རྫ", "ལྟ", "ལྡ",
                                "ལྷ", "སྐ", "སྒ",  "སྙ",  "སྟ",  "སྡ",  "སྣ",  "སྤ",  "སྨ",  "རྒྱ",  "སྐྱ", "སྤྱ", "སྦྱ",
                                "སྒྲ", "སྤྲ", "བསྟ", "བརྟ", "བརྒྱ", "བསྒྲ", "འགྲ", "འགྱ", "འབྱ", "དབྱ", "མཁྱ"};
constexpr Letters kPrefixed[] = {"གཅ", "གཉ", "གཏ", "གད", "གན", "གཞ", "གཟ", "གས", "དཀ", "དག", "དང", "དཔ", "དབ",
                                 "དམ", "བཀ", "བཅ", "བཏ", "བད", "བཞ", "བཟ", "བཤ", "བས", "མཁ", "མག", "མང", "མཆ",
                                 "མཐ", "མད", "མཚ", "མཛ", "འཁ", "འག", "འཇ", "འཐ", "འད", "འཕ", "འབ", "འཛ"};
constexpr Letters kVowels[] = {"", "", "", "ི", "ུ", "ེ", "ོ", "ོ"};
constexpr Letters kSuffixes[] = {"",  "",  "",  "",  "",  "ག",  "ང",  "ད",  "ན", "བ",
                                 "མ", "ར", "ལ", "ས", "ས", "གས", "ངས", "བས", "མས"};

Letters pick(std::span<const Letters> choices, cv::RNG& random) {
  return choices[random.uniform(0, static_cast<int>(choices.size()))];
}

std::string made_up_syllable(cv::RNG& random) {
  const double kind = random.uniform(0.0, 1.0);
  const bool prefixed = kind < 0.2;
  std::string syllable(prefixed      ? pick(kPrefixed, random)
                       : kind < 0.45 ? pick(kStacked, random)
                                     : pick(kPlain, random));
  const Letters vowel = pick(kVowels, random), suffix = pick(kSuffixes, random);
  // Without the final letter, the prefix would be read as the root.
  return syllable.append(vowel).append(prefixed && vowel.empty() && suffix.empty() ? "འ" : suffix);
}

// The first start of a word or syllable from `at` on; in a script without either, of a letter.
size_t next_start(std::string_view text, size_t at) {
  size_t letter = text.size();
  for (size_t i = at; i < std::min(text.size(), at + kLongestWord); ++i) {
    const bool continues_a_character = (text[i] & 0xC0) == 0x80;
    if (continues_a_character || !g_unichar_isalnum(g_utf8_get_char(&text[i]))) continue;
    if (i == 0 || text[i - 1] == ' ' || text.substr(0, i).ends_with(kTsheg)) return i;
    letter = std::min(letter, i);
  }
  if (at + kLongestWord >= text.size()) return text.size();
  while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
  return letter < text.size() ? letter : at;
}

std::string_view share_of(std::string_view text, Split split) {
  const size_t val = next_start(text, text.size() * 7 / 10), test = next_start(text, text.size() * 8 / 10);
  return split == Split::kTrain ? text.substr(0, val)
         : split == Split::kVal ? text.substr(val, test - val)
                                : text.substr(test);
}

}  // namespace

std::string made_up_tibetan(size_t bytes, cv::RNG& random) {
  std::string text;
  while (text.size() < bytes) {
    for (int left = random.uniform(5, 16); left > 0; --left) text.append(made_up_syllable(random)).append(kTsheg);
    // A phrase keeps its last tsheg only after nga, and the stem of ka or ga stands for its shad.
    if (!text.ends_with("ང་")) text.resize(text.size() - kTsheg.size());
    if (!text.ends_with("ཀ") && !text.ends_with("ག")) text += kShad;
    text += ' ';
  }
  return text;
}

std::string passage_of(std::string_view text, Split split, size_t bytes, cv::RNG& random) {
  if (text.size() >= 10 * std::max(bytes, 2 * kLongestWord)) text = share_of(text, split);
  size_t start = next_start(text, static_cast<size_t>(random.uniform(0.0, 1.0) * static_cast<double>(text.size())));
  std::string passage;
  while (passage.size() < bytes) {
    const size_t end = next_start(text, std::min(text.size(), start + bytes - passage.size()));
    passage += text.substr(start, end - start);
    if (end == text.size() && !passage.empty() && !passage.ends_with(' ') && !passage.ends_with(kTsheg)) passage += ' ';
    start = 0;
  }
  return passage;
}

}  // namespace inkmend
