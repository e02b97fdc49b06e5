// Runs the real program with 1 GiB of memory and 20 s of CPU time.
#pragma once
#include <fmt/core.h>

#include "tests/experiments/support.h"

namespace inkmend {

Outcome run_capped(const Arguments& arguments);

inline void check_capped_refusal(const Arguments& arguments, const Arguments& mentions) {
  const Outcome outcome = run_capped(arguments);
  CHECK_MESSAGE(outcome.status == 1, outcome.err);
  check_mentions(outcome.err, mentions);
}

inline Outcome check_capped_success(const Arguments& arguments) {
  Outcome outcome = run_capped(arguments);
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  return outcome;
}

// `pattern` so many times, with {0} counting from 0 and {1} from 1.
inline std::string numbered(const std::string& pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

}  // namespace inkmend
