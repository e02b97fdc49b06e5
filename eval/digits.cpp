#include "eval/digits.h"

#include <stdexcept>

#include "eval/levenshtein.h"
#include "eval/text_scores.h"

namespace inkmend {
namespace {

// Of equally short alignments, the one with most insertions and deletions has the most matches.
constexpr int64_t kGap = kSubstitution - 1;

bool has_digit(std::u32string_view text) { return std::any_of(text.begin(), text.end(), g_unichar_isdigit); }

std::u32string reversed(std::u32string_view text) { return {text.rbegin(), text.rend()}; }

// Hirschberg's halving, which needs no more memory than a row.
std::string align(std::u32string_view read, std::u32string_view reference) {
  if (!has_digit(reference)) return "";
  if (reference.size() == 1) {
    return {read.find(reference[0]) != read.npos ? kDigitRight : has_digit(read) ? kDigitReplaced : kDigitLost};
  }
  const std::u32string_view first = reference.substr(0, reference.size() / 2), second = reference.substr(first.size());
  std::vector<int64_t> costs = costs_of_prefixes(read, first, kGap);
  const std::vector<int64_t> rest = costs_of_prefixes(reversed(read), reversed(second), kGap);
  std::transform(costs.begin(), costs.end(), rest.rbegin(), costs.begin(), std::plus());
  const size_t cut = std::min_element(costs.begin(), costs.end()) - costs.begin();
  return align(read.substr(0, cut), first) + align(read.substr(cut), second);
}

}  // namespace

bool has_digit(std::string_view text) { return has_digit(code_points(essence_of(text))); }

std::string fates_of_digits(std::string_view read, std::string_view reference) {
  return align(code_points(essence_of(read)), code_points(essence_of(reference)));
}

std::optional<double> DigitChanges::share(int64_t count) const {
  if (right_before == 0) return std::nullopt;
  return static_cast<double>(count) / static_cast<double>(right_before);
}

DigitChanges& DigitChanges::operator+=(const DigitChanges& other) {
  right_before += other.right_before;
  altered += other.altered;
  replaced += other.replaced;
  return *this;
}

DigitChanges compare_digits(std::string_view before, std::string_view after) {
  if (before.size() != after.size()) throw std::runtime_error("cannot compare the digits of different transcripts");
  DigitChanges changes;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == kDigitRight) changes += {1, after[i] != kDigitRight, after[i] == kDigitReplaced};
  }
  return changes;
}

}  // namespace inkmend
