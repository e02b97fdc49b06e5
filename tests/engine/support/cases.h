// The case table: every differentiable operation, at ordinary and at awkward shapes.
#pragma once
#include "tests/engine/support/rig.h"

namespace inkmend {

struct OpCase {
  std::string name;
  Rig::Build build;
};

std::vector<OpCase> all_cases();

}  // namespace inkmend
