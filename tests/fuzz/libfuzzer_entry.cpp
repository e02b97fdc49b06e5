// What libFuzzer calls. INKMEND_FUZZ_TARGET names the parser.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char* name = std::getenv("INKMEND_FUZZ_TARGET");
  for (const inkmend::FuzzTarget& target : inkmend::fuzz_targets()) {
    if (!name || target.name != name) continue;
    target.accepts({data, data + size});
    return 0;
  }
  throw std::invalid_argument("INKMEND_FUZZ_TARGET names no target");
}
