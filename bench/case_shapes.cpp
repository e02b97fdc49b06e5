#include <fmt/core.h>

#include "bench/cases.h"

namespace inkmend {
inline namespace rigging {

std::optional<std::string> ShapeLimits::unmet_by(const Shape& s) const {
  if (s.c % channel_multiple != 0 || s.c > most_channels) {
    if (channel_multiple == most_channels) return fmt::format("C = {}", most_channels);
    return fmt::format("C a multiple of {}, up to {}", channel_multiple, most_channels);
  }
  if (s.h % side_multiple != 0 || s.w % side_multiple != 0)
    return fmt::format("H and W multiples of {}", side_multiple);
  if (s.h < least_side || s.w < least_side) return fmt::format("H and W of at least {}", least_side);
  if (s.n % image_multiple != 0) return fmt::format("N a multiple of {}", image_multiple);
  return {};
}

OpCase CaseRow::at(const Shape& shape) const {
  return {name + "/" + to_string(shape), [build = build, shape](Rig& rig, Tape& t) { build(rig, t, shape); }};
}

std::vector<OpCase> all_cases() {
  std::vector<OpCase> cases;
  for (const CaseRow& row : case_table()) {
    for (const Shape& shape : row.small) cases.push_back(row.at(shape));
  }
  return cases;
}

std::string to_string(const Shape& s) { return fmt::format("{}x{}x{}x{}", s.n, s.h, s.w, s.c); }

}  // namespace rigging
}  // namespace inkmend
