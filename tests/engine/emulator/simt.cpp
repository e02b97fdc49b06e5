// One block at a time, one fibre a thread. Blocks, warps and lanes run in a shuffled order, and each warp runs as far
// as it can before the next starts, so code that lacks a barrier reads what has not been written yet.
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "tests/engine/emulator/emulator.h"

dim3 threadIdx, blockIdx;

namespace emulator {
namespace {

namespace context = boost::context;
constexpr int kWarp = 32;
constexpr size_t kStackBytes = size_t{256} << 10;

enum class State { Ready, AtShuffle, AtBarrier, Done };

struct Thread {
  context::fiber own, scheduler;
  State state = State::Done;
  float offered = 0;
  std::vector<std::pair<void*, const void*>> copies;  // started, and not yet waited for
};

struct Block {
  // Fibres are kept for ever: unwinding one would need an exception, which AddressSanitizer cannot follow there.
  std::array<Thread, 1024> threads;
  std::array<float, kWarp> exchanged{};
  const std::function<void()>* kernel = nullptr;
  float* shared = nullptr;
  std::mt19937 random{1};

  void pause(State state) {
    Thread& self = threads[threadIdx.x];
    self.state = state;
    self.scheduler = std::move(self.scheduler).resume();
  }

  void resume(int index) {
    Thread& thread = threads[index];
    if (!thread.own) {
      thread.own = {std::allocator_arg, context::protected_fixedsize_stack(kStackBytes), [&](context::fiber&& caller) {
                      thread.scheduler = std::move(caller);
                      for (;; pause(State::Done)) (*kernel)();
                      return context::fiber{};
                    }};
    }
    threadIdx = dim3(index, 0, 0);
    thread.own = std::move(thread.own).resume();
  }

  int count(int first, int size, State state) const {
    const auto* begin = threads.begin() + first;
    return static_cast<int>(std::count_if(begin, begin + size, [&](const Thread& t) { return t.state == state; }));
  }

  std::vector<int> shuffled(size_t size) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    return order;
  }

  bool run_warp(int first, const std::vector<int>& lanes) {
    for (;;) {
      for (const int lane : lanes) resume(first + lane);
      const int shuffling = count(first, kWarp, State::AtShuffle);
      if (shuffling != kWarp) return shuffling == 0;
      for (int lane = 0; lane < kWarp; ++lane) exchanged[lane] = threads[first + lane].offered;
    }
  }

  std::string run(int size) {
    for (;;) {
      const std::vector<int> lanes = shuffled(kWarp);
      for (const int warp : shuffled(size / kWarp)) {
        if (!run_warp(warp * kWarp, lanes)) return "only part of a warp reached a shuffle";
      }
      const int waiting = count(0, size, State::AtBarrier);
      if (waiting == 0) return "";
      if (waiting != size) return "only part of a block reached a barrier";
    }
  }
};

Block* current = new Block;

}  // namespace

std::string run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
  const std::unique_ptr<std::byte[]> shared(new std::byte[config.dynamicSmemBytes]);
  current->kernel = &thread;
  current->shared = reinterpret_cast<float*>(shared.get());
  for (const int block : current->shuffled(size_t{config.gridDim.x} * config.gridDim.y)) {
    blockIdx = dim3(block % config.gridDim.x, block / config.gridDim.x, 0);
    std::memset(shared.get(), 0xFF, config.dynamicSmemBytes);  // NaN
    std::string fault = current->run(static_cast<int>(config.blockDim.x));
    if (fault.empty()) continue;
    static auto* const abandoned = new std::vector<Block*>;  // its fibres are stuck inside the kernel
    abandoned->push_back(std::exchange(current, new Block));
    return fault;
  }
  return "";
}

}  // namespace emulator

void __syncthreads() { emulator::current->pause(emulator::State::AtBarrier); }

float __shfl_xor_sync(unsigned, float value, int distance) {
  emulator::current->threads[threadIdx.x].offered = value;
  emulator::current->pause(emulator::State::AtShuffle);
  return emulator::current->exchanged.at(threadIdx.x % emulator::kWarp ^ distance);
}

float* shared_floats() { return emulator::current->shared; }

void copy_async(void* to, const void* from, bool present) {
  emulator::current->threads[threadIdx.x].copies.emplace_back(to, present ? from : nullptr);
}

void wait_for_copies() {
  struct alignas(16) Bytes {
    uint64_t words[2];
  };
  auto& copies = emulator::current->threads[threadIdx.x].copies;
  for (const auto& [to, from] : copies) *static_cast<Bytes*>(to) = from ? *static_cast<const Bytes*>(from) : Bytes{};
  copies.clear();
}

// AddressSanitizer's substitute stacks assume that calls nest, and fibres interleave them.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }
