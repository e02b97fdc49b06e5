// The part of NCCL that kernels/ uses.
#pragma once
#include <cuda_runtime.h>

enum ncclResult_t { ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInvalidArgument, ncclInvalidUsage };
enum ncclDataType_t { ncclFloat32 };
enum ncclRedOp_t { ncclSum };

using ncclComm_t = struct EmulatedCommunicator*;
struct ncclUniqueId {
  char internal[128];
};

const char* ncclGetErrorString(ncclResult_t status);
const char* ncclGetLastError(ncclComm_t communicator);
ncclResult_t ncclGetVersion(int* version);
ncclResult_t ncclGetUniqueId(ncclUniqueId* id);
ncclResult_t ncclCommInitRank(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank);
ncclResult_t ncclCommDestroy(ncclComm_t communicator);
ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type, ncclRedOp_t operation,
                           ncclComm_t communicator, cudaStream_t stream);
