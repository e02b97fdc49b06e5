#include "autograd/tensor.h"

#include "kernels/core/error.h"

namespace inkmend {

void* Tensor::dense() const {
  if (stride != shape.c) fail("an operation got {} of {} channels, but needs a dense tensor", shape.c, stride);
  return data;
}

Tensor Tensor::channels(int first, int count) const {
  Tensor slice = *this;
  slice.data += first * size_of(type);
  slice.shape.c = count;
  return slice;
}

}  // namespace inkmend
