#pragma once
#include <cstddef>
#include <cstdint>

namespace inkmend {

enum class DType { F32, BF16 };

struct Bf16 {
  uint16_t bits;
};

constexpr int64_t size_of(DType type) { return type == DType::F32 ? 4 : 2; }
constexpr const char* name_of(DType type) { return type == DType::F32 ? "fp32" : "bf16"; }

// Calls `body` with a value of the C++ type that `type` names.
template <class Body>
void with_type(DType type, const Body& body) {
  if (type == DType::F32) {
    body(float{});
  } else {
    body(Bf16{});
  }
}

}  // namespace inkmend
