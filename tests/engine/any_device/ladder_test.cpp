#include "bench/check.h"
#include "bench/ladders/rung.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {

TEST_CASE("every rung of the five ladders matches the shipped code on the CPU" * doctest::test_suite("ladders") *
          doctest::skip(kind_under_test() != DeviceKind::Cuda || device_missing())) {
  Device reference(DeviceKind::Cpu, DType::F32);
  for (const DType precision : precisions_under_test()) {
    Device device(kind_under_test(), precision);
    std::vector<std::string> ladders;
    for (const CaseRow& shipped : case_table()) {
      std::vector<bench::Rung> rungs = bench::ladder_of(shipped, device);
      if (rungs.empty()) continue;
      ladders.push_back(shipped.name);
      CHECK(rungs.front().name == "1_naive");
      CHECK(rungs.back().name == "shipped");
      rungs.pop_back();                                                             // which the parity test has
      if (precision == DType::BF16 && shipped.limits.most_channels == 1) continue;  // images are float32 in both
      for (const bench::Rung& rung : rungs) {
        for (const Shape& shape : shipped.small) {
          const bench::Difference largest =
              bench::largest_difference(Rig(device, rung.row.at(shape).build, rung.passes).run(),
                                        Rig(reference, shipped.at(shape).build, rung.passes).run());
          INFO(shipped.at(shape).name, "/", rung.name, " in ", std::string(name_of(precision)), ", ", largest.part);
          CHECK(largest.error <= parity_tolerance(precision));
        }
      }
    }
    CHECK(ladders == std::vector<std::string>{"group_norm", "masked_l1", "ssim", "mdta", "deform_conv"});
  }
}

}  // namespace inkmend
