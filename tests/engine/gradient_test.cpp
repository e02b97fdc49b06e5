#include <doctest/doctest.h>

#include "bench/cases.h"
#include "bench/check.h"

namespace inkmend {

TEST_CASE("every case's gradients match finite differences") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  for (const OpCase& op : all_cases()) {
    Rig rig(cpu, op.build);
    const Computed at = rig.run(bench::jittered(rig.run().leaves));
    for (int leaf = 0; leaf < std::ssize(at.leaves); ++leaf) {
      INFO(op.name, ", leaf ", leaf);
      CHECK(bench::gradient_error(rig, at, {leaf, leaf + 1}) <= 5e-3);
    }
  }
}

TEST_CASE("the comparisons fail on NaN, infinity and unequal sizes") {
  for (const Floats& bad : {Floats{1, NAN}, Floats{1, INFINITY}, Floats{1}}) {
    CHECK_FALSE(relative_error(bad, {1, 2}) <= 1e9);
    CHECK_FALSE(largest_error({1, 2}, bad) <= 1e9);
  }
  CHECK(relative_error({3, 5}, {3, 4}) == doctest::Approx(0.2));
}

}  // namespace inkmend
