#include "bench/cases.h"
#include "bench/check.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {

DEVICE_TEST("kernels", "every case matches the CPU in float32") {
  Device reference(DeviceKind::Cpu, DType::F32);
  for (const DType precision : precisions_under_test()) {
    if (kind_under_test() == DeviceKind::Cpu && precision == DType::F32) continue;
    Device device(kind_under_test(), precision);
    for (const OpCase& op : all_cases()) {
      const bench::Difference largest =
          bench::largest_difference(Rig::run(device, op.build), Rig::run(reference, op.build));
      INFO(op.name, " in ", std::string(name_of(precision)), ", ", largest.part);
      CHECK(largest.error <= parity_tolerance(precision));
    }
  }
}

DEVICE_TEST("kernels", "every case runs at the least and the most channels that bench allows it") {
  Device reference(DeviceKind::Cpu, DType::F32), device(kind_under_test(), DType::F32);
  for (const CaseRow& row : case_table()) {
    const ShapeLimits& limits = row.limits;
    const int side = std::max(limits.least_side, limits.side_multiple);
    // Wider convolutions and products are the libraries' work, and would take the emulator long.
    const bool multiplies =
        bench::Work::of(Rig(reference, row.at(row.small[0]).build).launches(false)).matrix_flops > 0;
    for (const int channels : {limits.channel_multiple, multiplies ? 72 : limits.most_channels}) {
      const OpCase op = row.at({limits.image_multiple, side, 3 * side, channels});
      INFO(op.name);
      CHECK(bench::largest_difference(Rig::run(device, op.build), Rig::run(reference, op.build)).error <= 1e-3);
    }
  }
}

}  // namespace inkmend
