// NCCL as its user guide describes it, between processes. Where the real one would hang, this one says why.
#include <nccl.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>

#include "kernels/collective/group.h"
#include "tests/engine/emulator/emulator.h"

struct EmulatedCommunicator {
  inkmend::Group group;
  int device = emulator::current_device;
  bool connected = false;
  std::shared_ptr<int> in_graphs = std::make_shared<int>();  // each captured collective holds a reference
};

namespace {

const char* last_error = "";

ncclResult_t misuse(const char* reason) { return last_error = reason, ncclInvalidUsage; }

[[noreturn]] void hang(const char* reason) {
  std::fprintf(stderr, "NCCL would hang: %s\n", reason);
  std::abort();
}

// How many different values the ranks have.
size_t distinct(inkmend::Group& group, size_t value) {
  const std::vector<std::string> all = group.gather(std::to_string(value));
  return std::stoul(group.broadcast(std::to_string(std::set(all.begin(), all.end()).size())));
}

}  // namespace

const char* ncclGetErrorString(ncclResult_t) { return "refused"; }
const char* ncclGetLastError(ncclComm_t) { return last_error; }
ncclResult_t ncclGetVersion(int* version) { return *version = 0, ncclSuccess; }

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  std::strcpy(id->internal, "/tmp/inkmend-nccl-XXXXXX");
  return mkdtemp(id->internal) ? ncclSuccess : ncclSystemError;
}

ncclResult_t ncclCommInitRank(ncclComm_t* communicator, int ranks, ncclUniqueId id, int rank) {
  if (emulator::forbid_in_capture("ncclCommInitRank")) return ncclUnhandledCudaError;
  if (rank < 0 || rank >= ranks || !std::filesystem::is_directory(id.internal)) return ncclInvalidArgument;
  std::unique_ptr<EmulatedCommunicator> made(new EmulatedCommunicator{{{rank, ranks}, id.internal, "127.0.0.1", 600}});
  const size_t gpus = distinct(made->group, made->device);
  if (rank == 0) std::filesystem::remove_all(id.internal);
  if (static_cast<int>(gpus) < ranks) return misuse("Duplicate GPU detected");
  return *communicator = made.release(), ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) {
  if (communicator->in_graphs.use_count() > 1) hang("a graph outlives its communicator");
  return delete communicator, ncclSuccess;
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t, ncclRedOp_t,
                           ncclComm_t communicator, cudaStream_t stream) {
  if (communicator->device != emulator::current_device) return misuse("the communicator is of another GPU");
  if (!std::exchange(communicator->connected, true) && emulator::forbid_in_capture("connecting to a peer")) {
    return misuse("the first collective was captured");
  }
  const cudaError_t status = emulator::enqueue(stream, [=, held = communicator->in_graphs] {
    if (distinct(communicator->group, count) > 1) hang("the ranks' collectives differ in size or order");
    std::memmove(to, from, count * sizeof(float));
    communicator->group.sum({static_cast<float*>(to), count});
  });
  return status == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}
