#include "kernels/cpu/cpu.h"

#include <omp.h>
#include <sys/mman.h>

#include <chrono>
#include <cstring>

#include "kernels/collective/group.h"
#include "kernels/core/error.h"
#include "kernels/cpu/available_memory.h"

namespace inkmend {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
// Restoring pages of ever new sizes must not keep a primitive for each.
constexpr size_t kMaxPrimitives = 4096;

}  // namespace

Cpu::Cpu(Group& group) : Backend(group), engine_(dnnl::engine::kind::cpu, 0), stream_(engine_) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) fail("the CPU back end needs AVX2 and FMA");
#endif
}

std::string Cpu::name() const {
  const int threads = omp_get_max_threads();
  return fmt::format("cpu ({} thread{})", threads, threads == 1 ? "" : "s");
}

bool Cpu::multiplies_bf16() const {
  // Each of oneDNN's instruction sets is a superset of the bits of those that it includes.
  const auto needed = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & needed) == needed;
}

size_t Cpu::free_bytes() const { return available_memory(); }

Buffer Cpu::allocate(size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= kHugePage ? kHugePage : 64, bytes) != 0) {
    fail("out of memory: cannot allocate {} MB", bytes / 1000000);
  }
  if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), [](std::byte* owned) { std::free(owned); }};
}

void Cpu::copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

std::function<void()> Cpu::replay(const std::vector<Launch>& launches) {
  return [&launches, &pulse = group().pulse()] {
    for (const Launch& launch : launches) {
      launch.run();
      ++pulse.progress;
    }
  };
}

double Cpu::time(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::any& Cpu::slot_for(const std::vector<int64_t>& key) {
  if (primitives_.size() > kMaxPrimitives) primitives_.clear();
  return primitives_[key];
}

void Cpu::execute(const dnnl::primitive& primitive, const std::vector<Argument>& arguments) {
  std::unordered_map<int, dnnl::memory> memories;
  for (const Argument& argument : arguments) {
    memories.emplace(argument.role, dnnl::memory(argument.layout, engine_, const_cast<void*>(argument.data)));
  }
  primitive.execute(stream_, memories);
  stream_.wait();
}

std::unique_ptr<Backend> make_cpu(Group& group) { return std::make_unique<Cpu>(group); }

std::pair<std::string, std::string> cpu_library() {
  const dnnl::version_t* version = dnnl::version();
  return {"oneDNN", fmt::format("{}.{}.{}", version->major, version->minor, version->patch)};
}

}  // namespace inkmend
