// What the comparisons of texts share.
#pragma once

#include <glib.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace inkmend {

inline std::u32string code_points(const std::string& utf8) {
  std::u32string points;
  for (const char* at = utf8.c_str(); *at; at = g_utf8_next_char(at)) points += g_utf8_get_char(at);
  return points;
}

// An insertion or a deletion costs one more or one less than this, which decides between equally short alignments.
inline constexpr int64_t kSubstitution = int64_t{1} << 32;

// The last row of Levenshtein's table: what it costs to turn the reference into each prefix of `read`.
template <class Sequence>
std::vector<int64_t> costs_of_prefixes(const Sequence& read, const Sequence& reference, int64_t gap) {
  std::vector<int64_t> row(read.size() + 1);
  for (int64_t j = 0; j < std::ssize(row); ++j) row[j] = j * gap;
  for (const auto& wanted : reference) {
    int64_t diagonal = row[0];
    row[0] += gap;
    for (size_t j = 1; j < row.size(); ++j) {
      const int64_t aligned = diagonal + (read[j - 1] == wanted ? 0 : kSubstitution);
      diagonal = row[j];
      row[j] = std::min(aligned, std::min(row[j], row[j - 1]) + gap);
    }
  }
  return row;
}

}  // namespace inkmend
