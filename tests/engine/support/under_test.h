// The tests in any_device/ run three times: on the CPU, under the emulator, and on a GPU if there is one.
#pragma once
#include <doctest/doctest.h>

#include "kernels/core/device.h"

namespace inkmend {

DeviceKind kind_under_test();
bool device_missing();
// The precisions that the device has.
std::vector<DType> precisions_under_test();
// Of one operation against the CPU in float32. The second is 2^-7, two roundings to bf16.
constexpr double parity_tolerance(DType precision) { return precision == DType::F32 ? 1e-5 : 8e-3; }

}  // namespace inkmend

// NOLINTNEXTLINE(bugprone-macro-parentheses): doctest needs the bare name
#define DEVICE_TEST(suite, name) TEST_CASE(name* doctest::test_suite(suite) * doctest::skip(inkmend::device_missing()))
