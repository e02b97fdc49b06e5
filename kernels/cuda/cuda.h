// The CUDA back end: one GPU, with a stream for each lane.
#pragma once
#include <cuda_runtime.h>

#include <array>
#include <typeindex>

#include "kernels/core/backend.h"

namespace inkmend {

void check(cudaError_t status, const char* action);

// An opaque handle of CUDA or one of its libraries, with the function that frees it.
template <class Handle, auto kDestroy>
struct Destroyer {
  void operator()(Handle handle) const { kDestroy(handle); }
};
template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, kDestroy>>;

using Event = Owned<cudaEvent_t, cudaEventDestroy>;
Event make_event(unsigned flags);

class Cuda final : public Backend {
 public:
  explicit Cuda(Group& group);

  Cuda* as_cuda() override { return this; }
  std::string name() const override { return name_; }
  bool multiplies_bf16() const override { return true; }
  int processors() const override { return processors_; }
  size_t free_bytes() const override;
  Buffer allocate(size_t bytes) override;
  Buffer allocate_on_host(size_t bytes) override;
  void copy(void* to, const void* from, size_t bytes) override;
  void synchronize() override;
  std::function<void()> replay(const std::vector<Launch>& launches) override;
  double time(const std::function<void()>& work) override;

  // CUDA allocates and launches on the calling thread's GPU, which starts as the first and which any Cuda may change.
  void make_current() const;

  // Operations run on the selected lane.
  void select(Lane lane) { lane_ = static_cast<int>(lane); }
  cudaStream_t stream(Lane lane) const { return lanes_[static_cast<int>(lane)].stream.get(); }
  cudaStream_t stream() const { return lanes_[lane_].stream.get(); }
  std::byte* workspace(size_t bytes) { return lanes_[lane_].workspace.get(*this, bytes); }

  // This lane's handle and plans for a library, made at first use.
  template <class Library>
  Library& library() {
    std::shared_ptr<void>& slot = lanes_[lane_].libraries[typeid(Library)];
    if (!slot) slot = std::make_shared<Library>(*this);
    return *static_cast<Library*>(slot.get());
  }

 private:
  struct LaneState {
    Owned<cudaStream_t, cudaStreamDestroy> stream;
    Workspace workspace;
    std::map<std::type_index, std::shared_ptr<void>> libraries;
  };

  int index_;
  std::string name_;
  int processors_ = 0;
  std::array<LaneState, 3> lanes_;
  int lane_ = 0;
};

}  // namespace inkmend
