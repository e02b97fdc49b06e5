#pragma once
#include <string_view>

#include "kernels/core/error.h"
#include "kernels/cpu/available_memory.h"

namespace inkmend {

inline void require_memory_within(double free, double bytes, std::string_view purpose, std::string_view remedy) {
  if (bytes <= free) return;
  fail("{} needs {:.1f} GB of memory, but {:.1f} GB is free; {}", purpose, bytes / 1e9, free / 1e9, remedy);
}

// Linux grants more memory than there is, and ends the process without a word when it is used. So large needs ask
// first.
inline void require_memory(double bytes, std::string_view purpose, std::string_view remedy) {
  constexpr double kNotWorthAsking = 16e6;
  if (bytes >= kNotWorthAsking) require_memory_within(static_cast<double>(available_memory()), bytes, purpose, remedy);
}

}  // namespace inkmend
