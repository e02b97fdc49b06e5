#include "bench/check.h"

#include "kernels/core/error.h"

namespace inkmend::bench {
namespace {

constexpr const char *kReference = "the CPU in fp32", *kRepeat = "a second run";

bool is_reference(const Device& device) { return device.kind() == DeviceKind::Cpu && device.precision() == DType::F32; }

}  // namespace

Difference largest_difference(const Computed& actual, const Computed& expected) {
  Difference largest{"the loss", relative_error({actual.loss}, {expected.loss})};
  const auto compare = [&](const char* kind, const std::vector<Floats>& got, const std::vector<Floats>& wanted) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      const double error = i < got.size() ? relative_error(got[i], wanted[i]) : INFINITY;
      if (error > largest.error) largest = {fmt::format("{} {}", kind, i), error};
    }
  };
  compare("output", actual.outputs, expected.outputs);
  compare("gradient", actual.gradients, expected.gradients);
  return largest;
}

std::vector<Floats> jittered(std::vector<Floats> leaves) {
  for (Floats& leaf : leaves) {
    for (int64_t i = 0; i < std::ssize(leaf); ++i) leaf[i] += Noise{99, 0, 0.01F}(i);
  }
  return leaves;
}

double gradient_error(Rig& rig, const Computed& at, Range leaves) {
  constexpr float kStep = 5e-4F;
  double predicted = 0;
  const auto objective = [&](float step) {
    std::vector<Floats> moved = at.leaves;
    predicted = 0;
    for (int leaf = leaves.begin; leaf < leaves.end; ++leaf) {
      // Random lengths with the gradient's signs, so that the derivative stands well above rounding.
      const Noise length{static_cast<uint64_t>(leaf), 0.5F, 0.5F};
      for (int64_t i = 0; i < std::ssize(moved[leaf]); ++i) {
        const float gradient = at.gradients[leaf][i], direction = std::copysign(length(i), gradient);
        moved[leaf][i] += step * direction;
        predicted += double{gradient} * direction;
      }
    }
    return rig.run(moved).objective();
  };
  const double difference = (objective(kStep) - objective(-kStep)) / (2 * kStep);
  return difference > 0 && std::isfinite(predicted) ? std::abs(predicted / difference - 1) : INFINITY;
}

Check whole_model_check(const Device& device, double error) {
  if (is_reference(device)) return {kRepeat, error, 0};
  return {kReference, error, device.precision() == DType::F32 ? 1e-3 : 5e-2};
}

Check require(Check check, const std::string& what) {
  if (check.error <= check.limit) return check;
  fail("not timed, since {} is off by {:.2g} against {}, and the limit is {:g}", what, check.error, check.against,
       check.limit);
}

Check check_case(Device& device, Rig& rig, const Rig::Build& reference, Passes passes) {
  if (!is_reference(device)) {
    Device cpu(DeviceKind::Cpu, DType::F32);
    const Computed expected = Rig(cpu, reference, passes).run();
    const Computed actual = rig.run();
    const Difference difference = largest_difference(actual, expected);
    // Wider than the tests' limits, as sums here may have millions of terms.
    require({kReference, relative_error({actual.loss}, {expected.loss}), 1e-3}, "the loss");
    // A loss of images is float32 in either precision, and so are its gradients.
    const bool in_float32 = device.precision() == DType::F32 || (expected.outputs.empty() && !rig.has_activations());
    return require({kReference, difference.error, in_float32 ? 1e-3 : 1e-2}, difference.part);
  }
  Computed at = rig.run();
  if (at.gradients.empty()) {
    const Difference difference = largest_difference(rig.run(), at);
    return require({kRepeat, difference.error, 0}, difference.part);
  }
  at = rig.run(jittered(std::move(at.leaves)));
  return require({"finite differences", gradient_error(rig, at, {0, static_cast<int>(at.leaves.size())}), 1e-2},
                 "the gradient");
}

}  // namespace inkmend::bench
