// The emulator must catch what it is there to catch.
#include "tests/engine/emulator/emulator.h"

#include <doctest/doctest.h>

#include "bench/compare.h"
#include "kernels/core/program.h"
#include "kernels/cuda/cuda.h"
#include "kernels/cuda/launch.h"
#include "kernels/gemm/gemm.h"

namespace inkmend {
namespace {

enum class Barrier { All, None, Half };

struct Reverse {
  static const char* name() { return "reverse"; }
  float* out;
  Barrier barrier = Barrier::All;
  Grid grid{.shared_floats = kThreads};
  bool allocates = false;

  Cost cost() const { return {}; }
};

void reverse_kernel(const Reverse op) {
  shared_floats()[thread_index()] = static_cast<float>(thread_index());
  if (op.barrier == Barrier::All || (op.barrier == Barrier::Half && thread_index() < 128)) __syncthreads();
  op.out[thread_index()] = shared_floats()[kThreads - 1 - thread_index()];
}

void run(Cpu&, const Reverse&) { FAIL("not on the CPU"); }
void run(Cuda& gpu, const Reverse& op) {
  if (op.allocates) gpu.allocate(16);
  launch(gpu, reverse_kernel, op.grid, op);
}

// Runs directly, then as a graph.
double error_of(Reverse op, Device& device) {
  const Buffer out = device.allocate(kThreads * sizeof(float));
  op.out = reinterpret_cast<float*>(out.get());
  const Program program(device, [&](Recorder& recorder) { recorder.run(op); });
  program.run();
  program.run();
  Floats expected;
  for (int i = kThreads - 1; i >= 0; --i) expected.push_back(static_cast<float>(i));
  return largest_error(device.download<float>(out.get(), kThreads), expected);
}

double error_of(const Reverse& op) {
  Device device(DeviceKind::Cuda);
  return error_of(op, device);
}

}  // namespace

TEST_CASE("the emulator shows a missing or partial barrier") {
  CHECK(error_of({nullptr}) == 0);
  CHECK(std::isinf(error_of({nullptr, Barrier::None})));
  CHECK_THROWS_WITH(error_of({nullptr, Barrier::Half}), doctest::Contains("part of a block"));
}

TEST_CASE("the emulator refuses what CUDA refuses") {
  CHECK_THROWS_WITH(error_of({.out = nullptr, .grid = {1, 65536, kThreads}}), doctest::Contains("grid"));
  CHECK_THROWS_WITH(error_of({.out = nullptr, .grid = {1, 1, 12289}}), doctest::Contains("48 KB"));
  CHECK_THROWS_WITH(error_of({.out = nullptr, .allocates = true}), doctest::Contains("not allowed in a capture"));
}

TEST_CASE("a device serves other programs after one has failed, in its capture or on its side lane") {
  Device device(DeviceKind::Cuda);
  CHECK_THROWS(error_of({.out = nullptr, .allocates = true}, device));
  CHECK(error_of({nullptr}, device) == 0);

  const Reverse refused{.out = nullptr, .grid = {1, 65536, kThreads}};
  CHECK_THROWS(Program(device, [&](Recorder& recorder) { recorder.aside([&] { recorder.run(refused); }); }).run());
  const Cuda& gpu = *device.backend().as_cuda();
  CHECK(gpu.stream() == gpu.stream(Lane::Main));
}

TEST_CASE("one plan of a product serves biases of any alignment that a pack has") {
  Device device(DeviceKind::Cuda, DType::F32);
  const Buffer ones = device.upload(Floats(kPack * kPack, 1)), y = device.allocate(kPack * sizeof(float));
  for (const int offset : {0, 16}) {
    Gemm product{DType::F32, DType::F32, 1, kPack, kPack, {ones.get(), kPack}, {ones.get(), kPack}, {y.get(), kPack}};
    product.bias = ones.get() + offset;
    run_on(device.backend(), product);
    CHECK(device.download<float>(y.get(), kPack) == Floats(kPack, kPack + 1));
  }
}

TEST_CASE("a device keeps to its own GPU, whichever its caller has chosen") {
  Device device(DeviceKind::Cuda);
  const auto elsewhere = [](const auto& work) {
    emulator::current_device = 1;
    return work();
  };
  const Buffer out = elsewhere([&] { return device.allocate(kThreads * sizeof(float)); });
  CHECK(emulator::current_device == 0);
  const Reverse op{reinterpret_cast<float*>(out.get())};
  const Program program = elsewhere([&] { return Program(device, [&](Recorder& recorder) { recorder.run(op); }); });
  for (int i = 0; i < 2; ++i) elsewhere([&] { program.run(); });
  CHECK(elsewhere([&] { return device.download<float>(out.get(), 1)[0]; }) == kThreads - 1);
  CHECK_THROWS_WITH(elsewhere([&] { run(*device.backend().as_cuda(), op); }), doctest::Contains("this thread's GPU"));
}

TEST_CASE("pages that would crowd the GPU stay on the host") {
  Device device(DeviceKind::Cuda);
  using Free = cudaError_t (*)(void*);
  const size_t usual = std::exchange(emulator::free_bytes, 4000);
  CHECK((*device.allocate_bulk(1000).get_deleter().target<Free>() == cudaFree));
  CHECK((*device.allocate_bulk(1001).get_deleter().target<Free>() == cudaFreeHost));
  emulator::free_bytes = usual;
}

}  // namespace inkmend
