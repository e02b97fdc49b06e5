// The one way that our kernels are started.
#pragma once
#include <cuda_runtime.h>

#include "kernels/core/pack.h"

namespace inkmend {

constexpr int kThreads = 256;  // in every block
constexpr int kWarp = 32;
// The blocks a processor must hold of a kernel that needs many registers. Only bf16 is tuned for speed.
template <class T>
constexpr int kResident = sizeof(T) == 2 ? 2 : 1;

cudaStream_t current_stream(Cuda& gpu);
void check(cudaError_t status, const char* action);

struct Grid {
  int x = 1, y = 1;
  int shared_floats = 0;
};

template <class Argument>
void launch(Cuda& gpu, void (*kernel)(Argument), Grid grid, const Argument& argument) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(grid.x, grid.y);
  config.blockDim = dim3(kThreads);
  config.dynamicSmemBytes = grid.shared_floats * sizeof(float);
  config.stream = current_stream(gpu);
  check(cudaLaunchKernelEx(&config, kernel, argument), "launching a kernel");
}

INK_FN int thread_index() { return static_cast<int>(threadIdx.x); }
INK_FN int block_x() { return static_cast<int>(blockIdx.x); }
INK_FN int block_y() { return static_cast<int>(blockIdx.y); }

#ifdef __CUDACC__  // the emulator has its own
INK_FN float* shared_floats() {
  extern __shared__ float4 dynamic_shared[];
  return reinterpret_cast<float*>(dynamic_shared);
}
#endif

template <class Body>
struct Each {
  Body body;
  int count;
};

template <class Body>
__global__ void __launch_bounds__(kThreads, 1) for_each_kernel(const Each<Body> each) {
  const int i = block_x() * kThreads + thread_index();
  if (i < each.count) each.body(i);
}

// Calls body(i) for each i below count. An item is a pack or more, so that a thread moves at least 16 bytes at once.
template <class Body>
void for_each(Cuda& gpu, int count, const Body& body) {
  if (count == 0) return;
  launch(gpu, for_each_kernel<Body>, {.x = divide_up(count, kThreads)}, Each<Body>{body, count});
}

// Starts copying 16 bytes from global to shared memory, or zeros if not `present`, without passing through registers.
// wait_for_copies() waits for those of the calling thread. The emulator has its own.
#ifdef __CUDACC__
INK_FN void copy_async(void* to, const void* from, bool present) {
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(static_cast<uint32_t>(__cvta_generic_to_shared(to))),
      "l"(from), "r"(present ? 16 : 0)
      : "memory");
}
INK_FN void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#endif

}  // namespace inkmend
