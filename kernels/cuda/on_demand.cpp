// Defines the functions of cuBLASLt, cuDNN and NCCL that we call, to load their library at the first call. So a CUDA
// build starts on a machine without them, and work on the CPU does not pay the 200 MB that loading them takes.
#include <cublasLt.h>
#include <cudnn_graph.h>
#include <dlfcn.h>
#include <nccl.h>

#include "kernels/core/error.h"

namespace {

void* open_library(const char* name, int version) {
  void* library = dlopen(fmt::format("lib{}.so.{}", name, version).c_str(), RTLD_NOW);
  if (!library) inkmend::fail("a GPU needs {} ({}); install it, or use --device cpu", name, dlerror());
  return library;
}

void* cublas() { return open_library("cublasLt", CUBLAS_VER_MAJOR); }
void* nccl() { return open_library("nccl", NCCL_MAJOR); }
void* cudnn() {
  cublas();  // which cuDNN's own parts need, and may not know where to find
  return open_library("cudnn", CUDNN_MAJOR);
}

template <class Function>
Function* find_function(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (!function) inkmend::fail("{}; install the version that inkmend was built with, or a later one", dlerror());
  return reinterpret_cast<Function*>(function);
}

}  // namespace

// The compiler holds each signature to the library's header.
#define INK_ON_DEMAND(library, Result, name, parameters, ...)                  \
  extern "C" Result name parameters {                                          \
    static auto* const real = find_function<decltype(name)>(library(), #name); \
    return real(__VA_ARGS__);                                                  \
  }

using Layout = cublasLtMatrixLayout_t;
using Product = cublasLtMatmulDesc_t;
using Preference = cublasLtMatmulPreference_t;
INK_ON_DEMAND(cublas, size_t, cublasLtGetVersion, ())
INK_ON_DEMAND(cublas, const char*, cublasLtGetStatusString, (cublasStatus_t status), status)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtCreate, (cublasLtHandle_t * handle), handle)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtDestroy, (cublasLtHandle_t handle), handle)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatrixLayoutCreate,
              (Layout * layout, cudaDataType type, uint64_t rows, uint64_t cols, int64_t ld), layout, type, rows, cols,
              ld)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatrixLayoutDestroy, (Layout layout), layout)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatrixLayoutSetAttribute,
              (Layout layout, cublasLtMatrixLayoutAttribute_t attr, const void* buf, size_t bytes), layout, attr, buf,
              bytes)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulDescCreate,
              (Product * matmulDesc, cublasComputeType_t computeType, cudaDataType_t scaleType), matmulDesc,
              computeType, scaleType)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulDescDestroy, (Product matmulDesc), matmulDesc)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulDescSetAttribute,
              (Product matmulDesc, cublasLtMatmulDescAttributes_t attr, const void* buf, size_t bytes), matmulDesc,
              attr, buf, bytes)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulPreferenceCreate, (Preference * preference), preference)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulPreferenceDestroy, (Preference preference), preference)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulPreferenceSetAttribute,
              (Preference preference, cublasLtMatmulPreferenceAttributes_t attr, const void* buf, size_t bytes),
              preference, attr, buf, bytes)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmulAlgoGetHeuristic,
              (cublasLtHandle_t handle, Product operationDesc, Layout a, Layout b, Layout c, Layout d,
               Preference preference, int requestedAlgoCount, cublasLtMatmulHeuristicResult_t* heuristicResultsArray,
               int* returnAlgoCount),
              handle, operationDesc, a, b, c, d, preference, requestedAlgoCount, heuristicResultsArray, returnAlgoCount)
INK_ON_DEMAND(cublas, cublasStatus_t, cublasLtMatmul,
              (cublasLtHandle_t handle, Product computeDesc, const void* alpha, const void* a, Layout Adesc,
               const void* b, Layout Bdesc, const void* beta, const void* c, Layout Cdesc, void* d, Layout Ddesc,
               const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t bytes, cudaStream_t stream),
              handle, computeDesc, alpha, a, Adesc, b, Bdesc, beta, c, Cdesc, d, Ddesc, algorithm, workspace, bytes,
              stream)

using Descriptor = cudnnBackendDescriptor_t;
INK_ON_DEMAND(cudnn, size_t, cudnnGetVersion, ())
INK_ON_DEMAND(cudnn, const char*, cudnnGetErrorString, (cudnnStatus_t status), status)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnCreate, (cudnnHandle_t * handle), handle)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnDestroy, (cudnnHandle_t handle), handle)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnSetStream, (cudnnHandle_t handle, cudaStream_t stream), handle, stream)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendCreateDescriptor,
              (cudnnBackendDescriptorType_t type, Descriptor* descriptor), type, descriptor)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendDestroyDescriptor, (Descriptor descriptor), descriptor)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendFinalize, (Descriptor descriptor), descriptor)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendSetAttribute,
              (Descriptor descriptor, cudnnBackendAttributeName_t attributeName, cudnnBackendAttributeType_t type,
               int64_t count, const void* arrayOfElements),
              descriptor, attributeName, type, count, arrayOfElements)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendGetAttribute,
              (Descriptor descriptor, cudnnBackendAttributeName_t attributeName, cudnnBackendAttributeType_t type,
               int64_t requestedElementCount, int64_t* elementCount, void* arrayOfElements),
              descriptor, attributeName, type, requestedElementCount, elementCount, arrayOfElements)
INK_ON_DEMAND(cudnn, cudnnStatus_t, cudnnBackendExecute,
              (cudnnHandle_t handle, Descriptor plan, Descriptor variantPack), handle, plan, variantPack)

INK_ON_DEMAND(nccl, ncclResult_t, ncclGetVersion, (int* version), version)
INK_ON_DEMAND(nccl, const char*, ncclGetErrorString, (ncclResult_t result), result)
INK_ON_DEMAND(nccl, const char*, ncclGetLastError, (ncclComm_t communicator), communicator)
INK_ON_DEMAND(nccl, ncclResult_t, ncclGetUniqueId, (ncclUniqueId * id), id)
INK_ON_DEMAND(nccl, ncclResult_t, ncclCommInitRank, (ncclComm_t * communicator, int ranks, ncclUniqueId id, int rank),
              communicator, ranks, id, rank)
INK_ON_DEMAND(nccl, ncclResult_t, ncclCommDestroy, (ncclComm_t communicator), communicator)
INK_ON_DEMAND(nccl, ncclResult_t, ncclAllReduce,
              (const void* sendbuff, void* recvbuff, size_t count, ncclDataType_t type, ncclRedOp_t operation,
               ncclComm_t communicator, cudaStream_t stream),
              sendbuff, recvbuff, count, type, operation, communicator, stream)
