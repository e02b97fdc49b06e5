// What the parts of the emulator share, and what tests may set.
#pragma once
#include <cuda_runtime.h>

#include <string>
#include <utility>

namespace emulator {

// A few, so that small tensors still make threads loop and chunks merge.
inline int processors = 3;
inline size_t free_bytes = size_t{4} << 30;
inline int devices = 3;
inline thread_local int current_device = 0;

// Runs one kernel to its end, and returns what it did wrong, if anything.
std::string run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

// Runs `work` now, or adds it to the graph that the stream is being captured into.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

// Refuses the call, and voids the capture, if one is under way.
cudaError_t forbid_in_capture(const char* call);

inline bool is_aligned(const void* address, size_t bytes) { return reinterpret_cast<uintptr_t>(address) % bytes == 0; }

float read_element(const void* data, bool bf16, int64_t index);
void write_element(void* data, bool bf16, int64_t index, double value);

}  // namespace emulator
