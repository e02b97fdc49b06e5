// Digits that OCR read rightly before a restoration and wrongly after it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace inkmend {

// What became of a digit of the reference.
inline constexpr char kDigitRight = '=', kDigitReplaced = 'x', kDigitLost = '-';

// Of any script.
bool has_digit(std::string_view text);

// One of those for each digit of the reference. It is replaced if another digit stands in its place, and lost if
// anything else or nothing does. Spaces are ignored.
std::string fates_of_digits(std::string_view read, std::string_view reference);

// Adding these up over pages gives the micro-average.
struct DigitChanges {
  int64_t right_before = 0;
  int64_t altered = 0;   // of those, how many are replaced or lost after
  int64_t replaced = 0;  // and how many replaced

  std::optional<double> share(int64_t count) const;  // empty if none was right before
  DigitChanges& operator+=(const DigitChanges& other);
  bool operator==(const DigitChanges&) const = default;
};

struct DigitMeasure {
  std::string_view name;
  int64_t DigitChanges::*count;
};

inline constexpr DigitMeasure kDigitMeasures[]{{"altered_digits", &DigitChanges::altered},
                                               {"replaced_digits", &DigitChanges::replaced}};

// Both are fates of one reference.
DigitChanges compare_digits(std::string_view before, std::string_view after);

}  // namespace inkmend
