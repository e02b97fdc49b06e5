#include <cublasLt.h>

#include "kernels/core/error.h"
#include "kernels/cuda/cuda.h"
#include "kernels/gemm/gemm.h"

namespace inkmend {
namespace {

constexpr uint64_t kMaxWorkspace = uint64_t{32} << 20;
constexpr uint32_t kAlignment = 16;  // all that a pack of bf16 promises

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) fail("cuBLASLt failed while {}: {}", action, cublasLtGetStatusString(status));
}

template <class Setter, class Handle, class Name, class T>
void set(Setter setter, Handle handle, Name name, T value) {
  check(setter(handle, name, &value, sizeof value), "describing a product");
}

using Layout = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;

// cuBLASLt is column-major, so it sees the transpose of each matrix, and computes cᵀ = bᵀ·aᵀ.
Layout layout_of(const Matrix& x, DType type, int batch, int rows, int columns) {
  cublasLtMatrixLayout_t created = nullptr;
  check(cublasLtMatrixLayoutCreate(&created, type == DType::F32 ? CUDA_R_32F : CUDA_R_16BF,
                                   x.transposed ? rows : columns, x.transposed ? columns : rows, x.stride),
        "describing a product");
  Layout layout(created);
  set(cublasLtMatrixLayoutSetAttribute, created, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t{batch});
  set(cublasLtMatrixLayoutSetAttribute, created, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, x.batch_stride);
  return layout;
}

struct Plan {
  Layout a, b, c;
  Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> product;
  cublasLtMatmulHeuristicResult_t choice{};

  Plan(cublasLtHandle_t handle, const Gemm& op)
      : a(layout_of(op.a, op.type, op.batch, op.m, op.k)),
        b(layout_of(op.b, op.type, op.batch, op.k, op.n)),
        c(layout_of(op.c, op.result_type, op.batch, op.m, op.n)) {
    cublasLtMatmulDesc_t created = nullptr;
    check(cublasLtMatmulDescCreate(&created, CUBLAS_COMPUTE_32F, CUDA_R_32F), "describing a product");
    product.reset(created);
    const auto operation = [](const Matrix& x) -> int32_t { return x.transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
    set(cublasLtMatmulDescSetAttribute, created, CUBLASLT_MATMUL_DESC_TRANSA, operation(op.b));
    set(cublasLtMatmulDescSetAttribute, created, CUBLASLT_MATMUL_DESC_TRANSB, operation(op.a));
    if (op.bias) {
      set(cublasLtMatmulDescSetAttribute, created, CUBLASLT_MATMUL_DESC_EPILOGUE, uint32_t{CUBLASLT_EPILOGUE_BIAS});
      // The kernel is chosen for the alignment of this address, which is not read, and then serves other biases too.
      set_bias(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(op.bias) | kAlignment));
    }

    cublasLtMatmulPreference_t wishes = nullptr;
    check(cublasLtMatmulPreferenceCreate(&wishes), "describing a product");
    const Owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy> owner(wishes);
    const auto wish = cublasLtMatmulPreferenceSetAttribute;
    set(wish, wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kMaxWorkspace);
    // Other schemes add a split k in bf16, or in no fixed order.
    set(wish, wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    for (const auto name : {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                            CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
      set(wish, wishes, name, kAlignment);
    }
    int found = 0;
    check(
        cublasLtMatmulAlgoGetHeuristic(handle, created, b.get(), a.get(), c.get(), c.get(), wishes, 1, &choice, &found),
        "choosing a kernel");
    if (found == 0) fail("cuBLASLt has no kernel for {} products of {}x{} by {}x{}", op.batch, op.m, op.k, op.k, op.n);
  }

  void set_bias(const void* bias) const {
    set(cublasLtMatmulDescSetAttribute, product.get(), CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  }
};

struct Cublas {
  Owned<cublasLtHandle_t, cublasLtDestroy> handle;
  std::map<std::vector<int64_t>, Plan> plans;

  explicit Cublas(Cuda&) {
    cublasLtHandle_t created = nullptr;
    check(cublasLtCreate(&created), "starting");
    handle.reset(created);
  }
};

}  // namespace

void run(Cuda& gpu, const Gemm& op) {
  auto& cublas = gpu.library<Cublas>();
  const Plan& plan = cublas.plans.try_emplace(op.key(), cublas.handle.get(), op).first->second;
  if (op.bias) plan.set_bias(op.bias);
  const float alpha = 1, beta = op.addend ? 1 : 0;
  check(cublasLtMatmul(cublas.handle.get(), plan.product.get(), &alpha, op.b.data, plan.b.get(), op.a.data,
                       plan.a.get(), &beta, op.addend ? op.addend : op.c.data, plan.c.get(), op.c.data, plan.c.get(),
                       &plan.choice.algo, gpu.workspace(kMaxWorkspace), kMaxWorkspace, gpu.stream()),
        "multiplying");
}

}  // namespace inkmend
