// All rungs compile as one unit, which spares nvcc reading the same headers for each. CMake lists them.
#include "bench/ladders/rung.h"
#include "rung_includes.h"

namespace inkmend::bench {

std::vector<RungFile> rung_files() {
  return {
#include "rung_rows.h"
  };
}

}  // namespace inkmend::bench
