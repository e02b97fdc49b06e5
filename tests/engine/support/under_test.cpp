#include "tests/engine/support/under_test.h"

namespace inkmend {

DeviceKind kind_under_test() { return DeviceKind::INKMEND_KIND_UNDER_TEST; }

bool device_missing() { return kind_under_test() == DeviceKind::Cuda && cuda_obstacle(); }

std::vector<DType> precisions_under_test() {
  if (Device(kind_under_test()).precision() == DType::F32) return {DType::F32};
  return {DType::F32, DType::BF16};
}

}  // namespace inkmend
