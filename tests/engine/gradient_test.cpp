#include <doctest/doctest.h>

#include "tests/engine/support/cases.h"

namespace inkmend {

TEST_CASE("every case's gradients match finite differences") {
  constexpr float kStep = 5e-4F;
  Device cpu(DeviceKind::Cpu, DType::F32);
  for (const OpCase& op : all_cases()) {
    // Off bf16's grid, where ties would put many values exactly on a kink.
    std::vector<Floats> leaves = Rig::run(cpu, op.build).leaves;
    for (Floats& leaf : leaves) {
      const Floats jitter = noise(std::ssize(leaf), 99, 0, 0.01F);
      for (size_t i = 0; i < leaf.size(); ++i) leaf[i] += jitter[i];
    }
    const Outcome at = Rig::run(cpu, op.build, leaves);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      // Random lengths with the gradient's signs, so that the derivative stands well above rounding.
      Floats direction = noise(std::ssize(leaves[leaf]), leaf, 0.5F, 0.5F);
      for (size_t i = 0; i < direction.size(); ++i) direction[i] = std::copysign(direction[i], at.gradients[leaf][i]);
      const auto objective = [&](float step) {
        std::vector<Floats> moved = leaves;
        for (size_t i = 0; i < direction.size(); ++i) moved[leaf][i] += step * direction[i];
        return Rig::run(cpu, op.build, moved).objective();
      };
      const double difference = (objective(kStep) - objective(-kStep)) / (2 * kStep);
      INFO(op.name, ", leaf ", leaf, ": difference ", difference);
      REQUIRE(difference > 0);
      CHECK(std::abs(dot(at.gradients[leaf], direction) / difference - 1) <= 5e-3);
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
