// D = alpha·op(A)·op(B) + beta·C (+ a bias for each row) on column-major matrices, naively, behind cuBLASLt's
// descriptors.
#include <cublasLt.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "tests/engine/emulator/emulator.h"

struct EmulatedCublas {};

struct EmulatedWishes : cublasLtMatmulAlgo_t {};

struct EmulatedLayout {
  bool bf16;
  int64_t rows, columns, leading, batch_offset = 0;
  int32_t batch = 1;
};

struct EmulatedProduct {
  int32_t operations[2] = {CUBLAS_OP_N, CUBLAS_OP_N};
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
};

namespace {

struct Operand {
  const void* data;
  EmulatedLayout layout;
  bool transposed = false;

  int64_t rows() const { return transposed ? layout.columns : layout.rows; }
  int64_t columns() const { return transposed ? layout.rows : layout.columns; }
  int64_t place(int item, int64_t row, int64_t column) const {
    return item * layout.batch_offset + (transposed ? column + row * layout.leading : row + column * layout.leading);
  }
  float at(int item, int64_t row, int64_t column) const {
    return emulator::read_element(data, layout.bf16, place(item, row, column));
  }
  bool valid(int batch, uint32_t alignment) const {
    return layout.leading >= layout.rows && layout.batch == batch && emulator::is_aligned(data, alignment);
  }
  std::vector<float> by_rows(int item) const {
    std::vector<float> all(rows() * columns());
    for (int64_t i = 0; i < std::ssize(all); ++i) all[i] = at(item, i / columns(), i % columns());
    return all;
  }
};

// Reads only the copies that by_rows() made.
__attribute__((no_sanitize("address", "undefined"))) double dot(const float* a, const float* b, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += double{a[i]} * b[i];
  return sum;
}

cublasStatus_t status_of(bool good) { return good ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE; }

template <class T>
cublasStatus_t assign(T& field, const void* value, size_t size) {
  if (size == sizeof field) std::memcpy(&field, value, size);
  return status_of(size == sizeof field);
}

}  // namespace

size_t cublasLtGetVersion() { return 0; }
const char* cublasLtGetStatusString(cublasStatus_t) { return "the stand-in refused the call"; }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return delete handle, CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return delete layout, CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) { return delete product, CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* wishes) {
  return *wishes = new EmulatedWishes, CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t wishes) {
  return delete wishes, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  if (emulator::forbid_in_capture("cublasLtCreate") != cudaSuccess) return CUBLAS_STATUS_INVALID_VALUE;
  return *handle = new EmulatedCublas, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType_t type, int64_t rows,
                                          int64_t columns, int64_t leading) {
  return *layout = new EmulatedLayout{type == CUDA_R_16BF, rows, columns, leading}, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t name,
                                                const void* value, size_t size) {
  return name == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT ? assign(layout->batch, value, size)
                                                    : assign(layout->batch_offset, value, size);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t, cudaDataType_t scale) {
  return *product = new EmulatedProduct, status_of(scale == CUDA_R_32F);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t name,
                                              const void* value, size_t size) {
  if (name == CUBLASLT_MATMUL_DESC_EPILOGUE) return assign(product->epilogue, value, size);
  if (name == CUBLASLT_MATMUL_DESC_BIAS_POINTER) return assign(product->bias, value, size);
  return assign(product->operations[name], value, size);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t wishes,
                                                    cublasLtMatmulPreferenceAttributes_t name, const void* value,
                                                    size_t size) {
  if (name == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES) return assign(wishes->workspace_bytes, value, size);
  if (name == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) return status_of(size == sizeof(uint32_t));
  return assign(wishes->alignments[name - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES], value, size);
}

// The kernel demands all that it was promised: the preference's workspace and alignments, and the bias's alignment.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a,
                                              cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                                              cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t wishes, int,
                                              cublasLtMatmulHeuristicResult_t* results, int* found) {
  cublasLtMatmulAlgo_t& algo = results->algo = static_cast<const cublasLtMatmulAlgo_t&>(*wishes);
  while (!emulator::is_aligned(product->bias, algo.bias_alignment)) algo.bias_alignment /= 2;
  *found = 1;
  return status_of(a->bf16 == b->bf16 && c->bf16 == d->bf16 && (a->bf16 || !c->bf16));
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t product, const void* alpha, const void* a,
                              cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout,
                              const void* beta, const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* algo, void* workspace,
                              size_t workspace_bytes, cudaStream_t stream) {
  const Operand left{a, *a_layout, product->operations[0] == CUBLAS_OP_T};
  const Operand right_transposed{b, *b_layout, product->operations[1] != CUBLAS_OP_T};
  const Operand addend{c, *c_layout}, result{d, *d_layout};
  const int64_t m = result.rows(), n = result.columns(), k = left.columns();
  bool valid = left.rows() == m && right_transposed.rows() == n && right_transposed.columns() == k &&
               addend.rows() == m && addend.columns() == n;
  const uint32_t* alignment = algo->alignments;
  for (const Operand& each : {left, right_transposed, addend, result})
    valid &= each.valid(d_layout->batch, *alignment++);
  valid &= workspace_bytes >= algo->workspace_bytes && emulator::is_aligned(workspace, 256);
  const bool has_bias = product->epilogue == CUBLASLT_EPILOGUE_BIAS;
  const Operand bias{product->bias, {d_layout->bf16, m, 1, m}};
  if (has_bias) valid &= bias.data && bias.valid(1, algo->bias_alignment);
  if (!valid) return CUBLAS_STATUS_INVALID_VALUE;

  const float scale = *static_cast<const float*>(alpha), keep = *static_cast<const float*>(beta);
  const auto multiply = [=] {
    for (int item = 0; item < result.layout.batch; ++item) {
      const std::vector<float> rows = left.by_rows(item), columns = right_transposed.by_rows(item);
      for (int64_t i = 0; i < m * n; ++i) {
        const int64_t row = i % m, column = i / m;
        const double old = keep == 0 ? 0 : keep * addend.at(item, row, column);
        emulator::write_element(
            d, result.layout.bf16, result.place(item, row, column),
            scale * dot(&rows[row * k], &columns[column * k], k) + old + (has_bias ? bias.at(0, row, 0) : 0));
      }
    }
  };
  return status_of(emulator::enqueue(stream, multiply) == cudaSuccess);
}
