#include <nccl.h>

#include "kernels/collective/all_reduce.h"
#include "kernels/collective/group.h"
#include "kernels/core/error.h"
#include "kernels/cuda/cuda.h"

namespace inkmend {
namespace {

void check(ncclResult_t status, const char* action) {
  if (status == ncclSuccess) return;
  fail("NCCL failed while {}: {}. {}; {}", action, ncclGetErrorString(status), ncclGetLastError(nullptr),
       status == ncclInvalidUsage ? "give each rank a GPU of its own" : "NCCL_DEBUG=INFO says more");
}

// Calls block, and none is ever aborted: an abort would wait for the graph that waits for the lost rank. The watchdog
// ends the process instead. Destroying waits for graphs too, but no program outlives its device.
class Communicator {
 public:
  explicit Communicator(Cuda& gpu) {
    Group& group = gpu.group();
    ncclUniqueId id{};
    if (group.leads()) check(ncclGetUniqueId(&id), "opening its port");
    group.broadcast({id.internal, sizeof id.internal}).copy(id.internal, sizeof id.internal);
    ncclComm_t handle = nullptr;
    check(ncclCommInitRank(&handle, group.size(), id, group.rank()), "connecting the GPUs");
    handle_.reset(handle);
  }

  ncclComm_t get() const { return handle_.get(); }

 private:
  Owned<ncclComm_t, ncclCommDestroy> handle_;
};

}  // namespace

void run(Cuda& gpu, const AllReduce& op) {
  check(ncclAllReduce(op.values, op.values, op.count, ncclFloat32, ncclSum, gpu.library<Communicator>().get(),
                      gpu.stream()),
        "summing over the GPUs");
}

int nccl_version() {
  int version = 0;
  check(ncclGetVersion(&version), "asking for its version");
  return version;
}

}  // namespace inkmend
