#pragma once
#include <vector>

#include "kernels/core/op.h"

namespace inkmend {

// A row-major matrix, or one for each item of a batch. `transposed` means that memory holds its transpose.
struct Matrix {
  void* data = nullptr;
  int stride = 0;
  bool transposed = false;
  int64_t batch_stride = 0;
};

// c[m, n] = a[m, k] · b[k, n] (+ addend) (+ bias[n]), summed in float32. a and b have `type`; c, the bias and the
// addend, which is laid out as c, have `result_type`. c is not transposed. Only a batch of one takes a bias.
// Bytes: each matrix once, however many items share it.
struct Gemm {
  static const char* name() { return "gemm"; }
  DType type, result_type;
  int m, n, k;
  Matrix a, b, c;
  const void* addend = nullptr;
  int batch = 1;
  const void* bias = nullptr;

  Cost cost() const {
    const auto copies = [this](const Matrix& x) -> int64_t { return x.batch_stride == 0 ? 1 : batch; };
    const int64_t inputs = (copies(a) * m + copies(b) * n) * k * size_of(type) + (bias ? n * size_of(result_type) : 0);
    return {inputs + (addend ? 2 : 1) * size_of(result_type) * batch * m * n, int64_t{2} * batch * m * n * k};
  }
  std::vector<int64_t> key() const {
    std::vector<int64_t> key{static_cast<int>(type), static_cast<int>(result_type), m, n, k, batch, addend != nullptr};
    key.push_back(bias != nullptr);
    for (const Matrix& x : {a, b, c}) key.insert(key.end(), {x.stride, x.transposed, x.batch_stride});
    return key;
  }
};
void run(Cpu& cpu, const Gemm& op);
void run(Cuda& gpu, const Gemm& op);

}  // namespace inkmend
