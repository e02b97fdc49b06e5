// Runs the real program with 1 GiB of memory and 20 s of CPU time.
#pragma once
#include <fmt/core.h>
#include <sys/resource.h>

#include "tests/experiments/support.h"

namespace inkmend {

inline Outcome run_capped(const Arguments& arguments) {
  // The stacks of threads count as memory, so their number must not depend on the machine. Nor must the device.
  Process process(arguments, {"OMP_NUM_THREADS=2", "OPENCV_FOR_THREADS_NUM=2", "CUDA_VISIBLE_DEVICES="});
  const rlimit memory{1 << 30, 1 << 30}, seconds{20, 20};
  REQUIRE(prlimit(process.id(), RLIMIT_DATA, &memory, nullptr) == 0);
  REQUIRE(prlimit(process.id(), RLIMIT_CPU, &seconds, nullptr) == 0);
  return process.finish();
}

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
