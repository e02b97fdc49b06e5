#include "kernels/core/device.h"

#include <bit>

#include "kernels/collective/group.h"
#include "kernels/core/backend.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

std::unique_ptr<Backend> open(DeviceKind kind, Group& group) {
  if (kind == DeviceKind::Cpu) return make_cpu(group);
  const auto obstacle = cuda_obstacle();
  if constexpr (kWithCuda) {
    if (!obstacle) return make_cuda(group);
  }
  fail("cannot use CUDA: {}; use --device cpu", *obstacle);
}

}  // namespace

Device::Device(std::optional<DeviceKind> kind, std::optional<DType> precision, std::shared_ptr<Group> group)
    : kind_(kind ? *kind : (cuda_obstacle() ? DeviceKind::Cpu : DeviceKind::Cuda)),
      group_(group ? std::move(group) : std::make_shared<Group>()),
      backend_(open(kind_, *group_)),
      precision_(precision.value_or(backend_->multiplies_bf16() ? DType::BF16 : DType::F32)) {
  if (precision_ == DType::BF16 && !backend_->multiplies_bf16()) {
    fail("{} has no bf16 arithmetic; use --precision fp32", backend_->name());
  }
}

Device::~Device() = default;

std::string Device::description() const {
  const std::string ranks = group_->size() > 1 ? fmt::format(", {} ranks", group_->size()) : "";
  return fmt::format("{}, {}{}", backend_->name(), name_of(precision_), ranks);
}

size_t Device::free_bytes() const { return backend_->free_bytes(); }
Buffer Device::allocate(size_t bytes) { return backend_->allocate(bytes); }

Buffer Device::allocate_bulk(size_t bytes) {
  return bytes <= free_bytes() / 4 ? allocate(bytes) : backend_->allocate_on_host(bytes);
}

void Device::copy_in(void* device, const void* host, size_t bytes) { backend_->copy(device, host, bytes); }
void Device::copy_out(void* host, const void* device, size_t bytes) { backend_->copy(host, device, bytes); }
void Device::synchronize() { backend_->synchronize(); }

std::byte* Workspace::get(Backend& backend, size_t bytes) {
  auto large_enough = by_size_.lower_bound(bytes);
  if (large_enough == by_size_.end()) {
    const size_t size = std::bit_ceil(bytes);
    large_enough = by_size_.emplace(size, backend.allocate(size)).first;
  }
  return large_enough->second.get();
}

std::optional<std::string> cuda_obstacle() {
  if constexpr (kWithCuda) return probe_cuda();
  return "this inkmend was built without the CUDA toolkit";
}

int gpu_count() {
  if constexpr (kWithCuda) return probe_cuda() ? 0 : count_cuda_devices();
  return 0;
}

std::vector<std::pair<std::string, std::string>> engine_libraries() {
  std::vector<std::pair<std::string, std::string>> libraries;
  if constexpr (kWithCuda) libraries = cuda_libraries();
  libraries.push_back(cpu_library());
  return libraries;
}

}  // namespace inkmend
