#include "tests/engine/support/cases.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {

DEVICE_TEST("kernels", "every case matches the CPU in float32") {
  Device reference(DeviceKind::Cpu, DType::F32);
  for (const DType precision : precisions_under_test()) {
    if (kind_under_test() == DeviceKind::Cpu && precision == DType::F32) continue;
    Device device(kind_under_test(), precision);
    const double tolerance = precision == DType::F32 ? 1e-5 : 8e-3;  // the second is 2^-7, two roundings to bf16
    for (const OpCase& op : all_cases()) {
      INFO(op.name, " in ", std::string(name_of(precision)));
      const Outcome expected = Rig::run(reference, op.build), actual = Rig::run(device, op.build);
      CHECK(relative_error({actual.loss}, {expected.loss}) <= tolerance);
      for (size_t i = 0; i < expected.outputs.size(); ++i) {
        INFO("output ", i);
        CHECK(relative_error(actual.outputs[i], expected.outputs[i]) <= tolerance);
      }
      for (size_t i = 0; i < expected.gradients.size(); ++i) {
        INFO("gradient ", i);
        CHECK(relative_error(actual.gradients[i], expected.gradients[i]) <= tolerance);
      }
    }
  }
}

}  // namespace inkmend
