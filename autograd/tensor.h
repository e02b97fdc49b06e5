#pragma once
#include <memory>
#include <string>

#include "kernels/core/recorder.h"

namespace inkmend {

// "8x256x256x32"
std::string to_string(const Shape& shape);

// A view of planned memory, which it keeps alive, or of memory that outlives the program.
struct Tensor {
  Memory memory;
  std::byte* data = nullptr;
  Shape shape{};
  DType type = DType::F32;
  int stride = 0;  // from one pixel to the next

  static Tensor over(void* data, Shape shape, DType type = DType::F32) {
    return {nullptr, static_cast<std::byte*>(data), shape, type, shape.c};
  }

  explicit operator bool() const { return data != nullptr; }
  Strided strided() const { return {data, stride}; }
  // These two refuse a slice.
  void* dense() const;
  float* floats() const { return static_cast<float*>(dense()); }
  Tensor channels(int first, int count) const;
};

// A value and the slot for its gradient, which is empty until something adds to it. Inputs have no slot.
struct Var {
  Tensor value;
  std::shared_ptr<Tensor> gradient;

  const Shape& shape() const { return value.shape; }
};

inline Var input(Tensor value) { return {std::move(value), nullptr}; }

}  // namespace inkmend
