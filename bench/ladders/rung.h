// A ladder is one headline operation written several times, from naive to shipped.
#pragma once
#include "bench/cases.h"

namespace inkmend::bench {

// bench/ladders/LADDER/NAME.cuh
struct RungFile {
  const char *ladder, *name;
  Headline in_fp32, in_bf16;
};

// Exists only in builds with CUDA.
std::vector<RungFile> rung_files();

struct Rung {
  std::string name;
  CaseRow row;  // with the rung's code in place of the shipped
  Passes passes;
};

// In order, and ending with the shipped code. Empty if the row has no ladder.
std::vector<Rung> ladder_of(const CaseRow& shipped, Device& device);

}  // namespace inkmend::bench
