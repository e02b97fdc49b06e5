#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <fstream>
#include <random>

#include "autograd/tape.h"
#include "kernels/core/program.h"
#include "kernels/cpu/available_memory.h"
#include "nn/predictor.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {

TEST_CASE("blocks that live at the same time never overlap, and the others share") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Lifetime> blocks;
    int64_t unshared = 0;
    for (int i = 0; i < 60; ++i) {
      const int first = static_cast<int>(random() % 100);
      blocks.push_back({1 + static_cast<int64_t>(random() % 9000), first, first + 1 + static_cast<int>(random() % 20)});
      unshared += blocks.back().bytes;
    }
    const MemoryPlan plan = plan_memory(blocks);
    int faults = 0;
    for (size_t a = 0; a < blocks.size(); ++a) {
      faults += plan.offsets[a] % 256 != 0 || plan.offsets[a] + blocks[a].bytes > plan.bytes;
      for (size_t b = 0; b < a; ++b) {
        faults += blocks[a].first < blocks[b].end && blocks[b].first < blocks[a].end &&
                  plan.offsets[a] < plan.offsets[b] + blocks[b].bytes &&
                  plan.offsets[b] < plan.offsets[a] + blocks[a].bytes;
      }
    }
    CHECK(faults == 0);
    CHECK(plan.bytes < unshared / 2);
  }
}

TEST_CASE("a tensor of over 2^31 values is refused before any allocation") {
  Device cpu(DeviceKind::Cpu);
  Model model(cpu, {"unet", {{"depth", 1}}}, 1);
  CHECK_THROWS_WITH(Predictor(model, {1, 7016, 4960}), doctest::Contains("1x64x7016x4960 passes the limit"));
}

TEST_CASE("a program that does not fit says so, with the remedy") {
  Device cpu(DeviceKind::Cpu);
  const auto huge = [](Recorder& recorder) { const Memory petabyte = recorder.allocate(int64_t{1} << 50); };
  CHECK_THROWS_WITH(Program(cpu, huge, "use less"), doctest::Contains("GB free; use less"));
}

TEST_CASE("free memory is bounded by the limits of a container, a batch job or the process") {
  const ScratchFolder root;
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  CHECK(available_memory(root.path()) == 8000 * 1024);
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  CHECK(available_memory(root.path()) == 8000 * 1024);
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n");
  CHECK(available_memory(root.path()) == 4000);

  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit usual{};
    REQUIRE(getrlimit(resource, &usual) == 0);
    const rlimit lowered{std::min(usual.rlim_cur, rlim_t{1} << 46), usual.rlim_max};
    write("proc/self/status", fmt::format("{} {} kB\n", key, lowered.rlim_cur / 1024 - 2).c_str());
    REQUIRE(setrlimit(resource, &lowered) == 0);
    CHECK(available_memory(root.path()) == 2048);
    setrlimit(resource, &usual);
  }
}

}  // namespace inkmend
