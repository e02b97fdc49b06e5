// What NVIDIA's real libraries answer without a GPU, through the functions that load them.
#include <cublasLt.h>
#include <cudnn_graph.h>
#include <doctest/doctest.h>
#include <nccl.h>

TEST_CASE("cuBLASLt, cuDNN and NCCL load at their first call") {
  CHECK(cublasLtGetVersion() / 10000 == CUBLAS_VER_MAJOR);
  CHECK(cudnnGetVersion() / 10000 == CUDNN_MAJOR);
  int version = 0;
  CHECK(ncclGetVersion(&version) == ncclSuccess);
  CHECK(version / 10000 == NCCL_MAJOR);

  cublasLtMatrixLayout_t layout = nullptr;
  REQUIRE(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 8, 16, 8) == CUBLAS_STATUS_SUCCESS);
  const int batch = 2;
  CHECK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch) ==
        CUBLAS_STATUS_SUCCESS);
  CHECK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, 1) ==
        CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasLtMatrixLayoutDestroy(layout) == CUBLAS_STATUS_SUCCESS);
}
