#include "autograd/tensor.h"

#include "kernels/core/error.h"

namespace inkmend {

std::string to_string(const Shape& s) { return fmt::format("{}x{}x{}x{}", s.n, s.h, s.w, s.c); }

void* Tensor::dense() const {
  if (stride != shape.c) fail("an operation got {} of {} channels, but needs a dense tensor", shape.c, stride);
  return data;
}

Tensor Tensor::channels(int first, int count) const {
  if (first < 0 || count < 1 || first + count > shape.c || first % kPack != 0 || count % kPack != 0) {
    fail("{} channels from channel {} on are no whole packs of {} within {}", count, first, kPack, to_string(shape));
  }
  Tensor slice = *this;
  slice.data += first * size_of(type);
  slice.shape.c = count;
  return slice;
}

}  // namespace inkmend
