// What full-size steps ask of a GPU, from their plans alone.
#include <doctest/doctest.h>

#include "kernels/adamw/adamw.h"
#include "kernels/core/program.h"
#include "kernels/cuda/cuda.h"
#include "nn/network.h"
#include "tests/engine/emulator/emulator.h"
#include "tests/engine/support/pages.h"

namespace inkmend {
namespace {

struct Needs {
  int64_t arena_bytes, traffic_bytes = 0, launches = 0;
};

Needs plan_step(int patch, bool recompute) {
  const int usual = std::exchange(emulator::processors, 132);
  Device h100(DeviceKind::Cuda);
  emulator::processors = usual;
  ParameterLayout layout;
  const std::unique_ptr<Network> network = build_network(docrestormer(), layout);
  std::vector<float> never_read(1);
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, {never_read.data(), reinterpret_cast<Bf16*>(never_read.data()), never_read.data()}, recompute);
    network->add_loss(t, {8, t.make({8, patch, patch, 1}, DType::F32), t.make({8, patch, patch, 1}, DType::F32)});
    t.backward();
    AdamW update{};
    update.count = static_cast<int>(layout.size);
    update.rounded_weights = reinterpret_cast<Bf16*>(never_read.data());
    t.run(update);
  };
  Needs needs{Program::measure(h100, record)};
  Recorder recorder(h100);
  record(recorder);
  for (const Launch& launch : recorder.take_launches()) needs.traffic_bytes += launch.cost.bytes, ++needs.launches;
  MESSAGE(patch, std::string(recompute ? ", recomputed: " : ": "), needs.arena_bytes, " bytes held, ",
          needs.traffic_bytes, " moved, ", needs.launches, " operations");
  return needs;
}

}  // namespace

TEST_CASE("recomputation lets DocRestormer train on 24 GB at batch 8 of 256x256") {
  CHECK(plan_step(256, false).arena_bytes > 24e9);
  CHECK(plan_step(256, true).arena_bytes < 12e9);  // half, for weights, pages and validation need room too
}

TEST_CASE("DocRestormer's step at batch 8 of 128x128 moves at most 48 GB") {
  CHECK(plan_step(128, false).traffic_bytes <= 48e9);
}

// A capture refuses both. The second step captures every launch, and the third is all that later ones do.
TEST_CASE("a step after the first neither allocates nor waits for the host") {
  for (const ModelSpec& spec : {tiny_unet(), tiny_docrestormer(), tiny_degan(), tiny_nafnet()}) {
    Device device(DeviceKind::Cuda);
    TestPages pixels;
    const PagePool pages(device, pixels.forms(1, 16, 16));
    Model model(device, spec, 1);
    const Trainer trainer(model, pages,
                          {.batch = 1, .patch = spec.name == "restormer" ? 8 : 16, .rates = {1e-3F, 1e-3F}});
    trainer.program().run();
    CHECK_NOTHROW(trainer.program().run());

    cudaStream_t stream = device.backend().as_cuda()->stream();
    cudaGraph_t graph = nullptr;
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal) == cudaSuccess);
    CHECK_NOTHROW(trainer.program().run());
    CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    cudaGraphDestroy(graph);
  }
}

TEST_CASE("a trainer recomputes only when it must, and says what to change when that is not enough") {
  const ModelSpec spec = tiny_docrestormer();
  Device device(DeviceKind::Cuda);
  TestPages pixels;
  const PagePool pages(device, pixels.forms(1, 8, 8));
  Model model(device, spec, 1);
  const auto trainer = [&](std::optional<bool> recompute) {
    return Trainer(model, pages, {.batch = 8, .patch = 128, .rates = {1}, .recompute = recompute});
  };
  const int64_t kept = trainer(false).program().arena_bytes(), recomputed = trainer(true).program().arena_bytes();
  CHECK_FALSE(trainer({}).recomputes());
  const size_t usual = std::exchange(emulator::free_bytes, kLibraryReserve + (kept + recomputed) / 2);
  CHECK(trainer({}).recomputes());
  emulator::free_bytes = kLibraryReserve + recomputed / 2;
  CHECK_THROWS_WITH(trainer({}), doctest::Contains("lower train.batch or train.patch"));
  emulator::free_bytes = usual;
}

TEST_CASE("a run that started changes stage, though the libraries have used their reserve") {
  Device device(DeviceKind::Cuda);
  TestPages pixels;
  const PagePool pages(device, pixels.forms(1, 8, 8));
  Model model(device, tiny_docrestormer(), 1);
  Trainer trainer(model, pages, {.batch = 1, .patch = 8, .rates = {1e-3F, 1e-3F, 1e-3F}});
  const size_t usual = std::exchange(emulator::free_bytes, trainer.program().arena_bytes());
  CHECK_NOTHROW(trainer.advance(3));
  emulator::free_bytes = usual;
}

}  // namespace inkmend
