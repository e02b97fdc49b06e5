// An owned descriptor of cuDNN's backend API.
#pragma once
#include <cudnn_graph.h>

#include <memory>
#include <vector>

#include "kernels/core/error.h"

namespace inkmend {

inline void check(cudnnStatus_t status, const char* action) {
  if (status != CUDNN_STATUS_SUCCESS) fail("cuDNN failed while {}: {}", action, cudnnGetErrorString(status));
}

class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;
  using Type = cudnnBackendAttributeType_t;

  explicit Descriptor(cudnnBackendDescriptorType_t kind) {
    cudnnBackendDescriptor_t created = nullptr;
    check(cudnnBackendCreateDescriptor(kind, &created), "creating a descriptor");
    handle_.reset(created, cudnnBackendDestroyDescriptor);
  }

  cudnnBackendDescriptor_t get() const { return handle_.get(); }

  template <class T>
  Descriptor& set(Name name, Type type, const std::vector<T>& values) {
    check(cudnnBackendSetAttribute(get(), name, type, static_cast<int64_t>(values.size()), values.data()),
          "describing a convolution");
    return *this;
  }
  Descriptor& set(Name name, const std::vector<int64_t>& values) { return set(name, CUDNN_TYPE_INT64, values); }
  // cuDNN does not promise to copy a part, so it is kept alive.
  Descriptor& set(Name name, const Descriptor& part) {
    parts_.push_back(part);
    return set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, std::vector{part.get()});
  }

  bool try_finalize() const { return cudnnBackendFinalize(get()) == CUDNN_STATUS_SUCCESS; }
  Descriptor& finalize() {
    check(cudnnBackendFinalize(get()), "describing a convolution");
    return *this;
  }

  // Fills at most `capacity` values, and returns how many there are.
  int64_t read(Name name, Type type, int64_t capacity, void* values) const {
    int64_t count = 0;
    check(cudnnBackendGetAttribute(get(), name, type, capacity, &count, values), "reading a descriptor");
    return count;
  }

  template <class T>
  std::vector<T> values(Name name, Type type, int64_t capacity) const {
    std::vector<T> found(capacity);
    found.resize(std::min(capacity, read(name, type, capacity, found.data())));
    return found;
  }

  std::vector<Descriptor> parts(Name name, cudnnBackendDescriptorType_t kind, int64_t capacity) const {
    std::vector<Descriptor> found;
    std::vector<cudnnBackendDescriptor_t> handles(capacity);
    for (auto& handle : handles) handle = found.emplace_back(kind).get();
    if (capacity == 0) return found;
    const int64_t count = read(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, capacity, handles.data());
    found.erase(found.begin() + std::min(count, capacity), found.end());
    for (Descriptor& part : found) part.parts_.push_back(*this);
    return found;
  }

 private:
  std::vector<Descriptor> parts_;
  std::shared_ptr<void> handle_;
};

}  // namespace inkmend
