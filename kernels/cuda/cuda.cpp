#include "kernels/cuda/cuda.h"

#include <cublasLt.h>
#include <cudnn_graph.h>

#include "kernels/collective/group.h"
#include "kernels/core/error.h"

namespace inkmend {

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) fail("CUDA failed while {}: {}", action, cudaGetErrorString(status));
}

cudaStream_t current_stream(Cuda& gpu) { return gpu.stream(); }

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event(event);
}

// A scheduler shows a rank either all the GPUs of its machine, or only its own.
Cuda::Cuda(Group& group) : Backend(group), index_(group.place().local_rank % count_cuda_devices()) {
  make_current();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index_), "opening the GPU");
  name_ = fmt::format("cuda ({})", properties.name);
  processors_ = properties.multiProcessorCount;
  int priority = 0;  // lower goes first, and other GPUs wait for the link lane
  for (const Lane lane : {Lane::Side, Lane::Main, Lane::Link}) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority--), "creating a stream");
    lanes_[static_cast<int>(lane)].stream.reset(stream);
  }
}

void Cuda::make_current() const { check(cudaSetDevice(index_), "opening the GPU"); }

size_t Cuda::free_bytes() const {
  make_current();
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

Buffer Cuda::allocate(size_t bytes) {
  make_current();
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), fmt::format("allocating {} MB", bytes / 1000000).c_str());
  return {static_cast<std::byte*>(memory), cudaFree};
}

Buffer Cuda::allocate_on_host(size_t bytes) {
  make_current();
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), fmt::format("pinning {} MB of host memory", bytes / 1000000).c_str());
  return {static_cast<std::byte*>(memory), cudaFreeHost};
}

void Cuda::copy(void* to, const void* from, size_t bytes) {
  make_current();
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying");
  synchronize();
}

void Cuda::synchronize() {
  group().pulse().during([&] { check(cudaStreamSynchronize(stream()), "running kernels"); });
}

double Cuda::time(const std::function<void()>& work) {
  make_current();
  const Event start = make_event(cudaEventDefault), stop = make_event(cudaEventDefault);
  check(cudaEventRecord(start.get(), stream()), "timing");
  work();
  check(cudaEventRecord(stop.get(), stream()), "timing");
  synchronize();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing");
  return milliseconds;
}

std::unique_ptr<Backend> make_cuda(Group& group) { return std::make_unique<Cuda>(group); }

int count_cuda_devices() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting the GPUs");
  return count;
}

std::optional<std::string> probe_cuda() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("there is no NVIDIA driver for CUDA {}", CUDART_VERSION / 1000);
  }
  if (status != cudaSuccess) return cudaGetErrorString(status);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "opening the GPU");
  if (properties.major < 8) return fmt::format("{} is older than compute capability 8.0", properties.name);
  return std::nullopt;
}

std::vector<std::pair<std::string, std::string>> cuda_libraries() {
  const std::pair runtime{"CUDA", fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)};
  if (probe_cuda()) return {runtime};  // asking the others would load them for nothing
  const auto dotted = [](auto version) -> std::string {
    try {
      const auto v = version();
      return fmt::format("{}.{}.{}", v / 10000, v / 100 % 100, v % 100);
    } catch (const std::runtime_error&) {
      return "not installed";
    }
  };
  return {runtime,
          {"cuDNN", dotted(cudnnGetVersion)},
          {"cuBLASLt", dotted(cublasLtGetVersion)},
          {"NCCL", dotted(nccl_version)}};
}

}  // namespace inkmend
