// The processor that a model runs on, and memory on it.
#pragma once
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "kernels/core/dtype.h"

namespace inkmend {

class Backend;
class Group;

enum class DeviceKind { Cpu, Cuda };

// Owned device memory.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

class Device {
 public:
  // An empty `kind` takes a GPU if there is one; an empty `precision` takes bf16 where the hardware multiplies it.
  // The ranks of a `group` take a machine's GPUs in turn, and train one model together.
  explicit Device(std::optional<DeviceKind> kind = {}, std::optional<DType> precision = {},
                  std::shared_ptr<Group> group = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  DeviceKind kind() const { return kind_; }
  // The type of activations. Weights, statistics and losses are always float32.
  DType precision() const { return precision_; }
  // For example "cuda (NVIDIA H100 80GB HBM3), bf16", and then ", 2 ranks" in a group.
  std::string description() const;
  size_t free_bytes() const;

  Buffer allocate(size_t bytes);
  // Memory for data that kernels only sample from. It stays on the host, pinned, if it would crowd the device.
  Buffer allocate_bulk(size_t bytes);
  // Both copies wait for earlier work, and finish before they return.
  void copy_in(void* device, const void* host, size_t bytes);
  void copy_out(void* host, const void* device, size_t bytes);
  void synchronize();

  template <class T>
  Buffer upload(const std::vector<T>& values) {
    Buffer buffer = allocate(values.size() * sizeof(T));
    copy_in(buffer.get(), values.data(), values.size() * sizeof(T));
    return buffer;
  }
  template <class T>
  std::vector<T> download(const void* device, size_t count) {
    std::vector<T> values(count);
    copy_out(values.data(), device, count * sizeof(T));
    return values;
  }

  Backend& backend() { return *backend_; }
  // Of one rank, unless another was given.
  Group& group() const { return *group_; }

 private:
  DeviceKind kind_;
  std::shared_ptr<Group> group_;
  std::unique_ptr<Backend> backend_;
  DType precision_;
};

// Why no GPU can be used, or nothing if one can.
std::optional<std::string> cuda_obstacle();
// How many GPUs this process can use.
int gpu_count();

// Name and version of each numerical library in this build.
std::vector<std::pair<std::string, std::string>> engine_libraries();

}  // namespace inkmend
