#include "bench/scaling.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "bench/check.h"
#include "bench/peaks.h"
#include "bench/results_json.h"
#include "bench/steps.h"
#include "experiments/files/stored_file.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/agreement.h"
#include "experiments/ranks/meeting.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"

namespace inkmend::bench {
namespace {

constexpr double kSeconds = 3;
constexpr size_t kLeastSamples = 3, kMostSamples = 101;

// As Timer::queued, but all ranks must take the same number of samples.
Timing time_together(Device& device, const std::function<void()>& work, double seconds) {
  work();
  work();  // captures the graph
  std::vector<double> samples;
  const Stopwatch spent;
  const auto wants_more = [&] {
    return samples.size() < kLeastSamples || (samples.size() < kMostSamples && spent.seconds() < seconds);
  };
  while (leaders_choice(device.group(), wants_more())) {
    if (device.kind() == DeviceKind::Cuda) work();
    samples.push_back(device.backend().time(work));
  }
  return Timing::of(std::move(samples));
}

// The first step of the shallow model on small patches, beside one rank's on the same batch.
Check check_shared_step(Device& device, const StepWork& work) {
  const StepWork small{shallow(work.spec), device.group().size(), std::max(32, signature_of(work.spec).side_multiple)};
  const StepRecord actual = Training(device, small).first;
  if (!device.group().leads()) return {};  // a device without a group is the leader's GPU
  Device alone(device.kind(), device.precision());
  const double error = step_error(actual, Training(alone, small).first);
  return require({"one rank", error, device.precision() == DType::F32 ? 1e-4 : 5e-2},
                 "the loss or the gradient's norm");
}

// The step's row, and on several ranks that of its all-reduces.
std::vector<Row> time_step(Device& device, const NamedStep& step, double seconds) {
  const int ranks = device.group().size();
  const std::string name = fmt::format("{}/ranks={}", step.name, ranks);
  const Check check = ranks > 1 ? check_shared_step(device, step.work) : check_step(device, step.work);
  StepWork work = step.work;
  work.batch *= ranks;
  const Lockstep watched(device.group());
  Training training(device, work);
  const Program& program = training.trainer.program();
  const auto run_step = [&] { program.run(); };
  std::vector<Row> rows{{name, Work::of(program.launches()), time_together(device, run_step, seconds), check}};
  training.trainer.advance(0);  // throws if a loss was not finite
  if (ranks == 1) return rows;

  std::vector<Launch> sums = program.launches();
  std::erase_if(sums, [](const Launch& launch) { return launch.lane != Lane::Link; });
  const Timing timing = time_together(device, device.backend().replay(sums), seconds / 4);
  rows.push_back({name + "/all_reduce", Work::of(sums), timing, check});
  return rows;
}

// Each speedup is over the leader's own step, timed just before while the others wait.
Results measure(Device& device, const Options& options) {
  Group& group = device.group();
  const Benchmarks chosen = select(engine_benchmarks(device, options), options);
  std::vector<NamedStep> steps = usual_steps(device, options);
  std::erase_if(steps, [&](const NamedStep& step) {
    return std::none_of(chosen.begin(), chosen.end(), [&](const Benchmark& b) { return b.name == step.name; });
  });
  if (steps.empty()) fail("--gpus times only steps, and FILTER names none; try step/hybrid");

  const double seconds = options.seconds.value_or(kSeconds);
  std::optional<Device> alone;
  Results results;
  if (group.leads()) {
    alone.emplace(device.kind(), device.precision());
    results = {.device = alone->description(), .peaks = measure_peaks(*alone)};
  }
  for (const auto& [library, version] : engine_libraries()) results.environment[library] = version;
  for (const NamedStep& step : steps) {
    say(fmt::format("Timing {} on {}.", step.name, counted(group.size(), "rank")));
    const Row one = alone ? time_step(*alone, step, seconds)[0] : Row{};
    results.rows.push_back(one);
    if (group.size() == 1) continue;
    std::vector<Row> rows = time_step(device, step, seconds);
    rows[0].extras["speedup"] = group.size() * one.timing.median / rows[0].timing.median;
    results.rows.insert(results.rows.end(), rows.begin(), rows.end());
  }
  return results;
}

// The leader may be another process, so its results pass through a file in memory.
std::optional<Results> measure_on(const RankOptions& ranks, const Options& options) {
  const std::unique_ptr<FILE, int (*)(FILE*)> memory(fdopen(memfd_create("results", MFD_CLOEXEC), "r"), std::fclose);
  if (!memory) fail("cannot open another file; raise ulimit -n");
  const std::string file = fmt::format("/proc/self/fd/{}", fileno(memory.get()));
  run_on_ranks(ranks, ".", [&](Device& device) {
    const Results results = measure(device, options);
    if (device.group().leads()) std::ofstream(file) << to_json(results);
  });
  const std::string json = read_text_file(file, size_t{64} << 20);
  return json.empty() ? std::nullopt : std::optional(results_from_json(json, "the leader's results"));
}

}  // namespace

std::optional<Results> measure_scaling(const RankOptions& ranks, const Options& options) {
  const int most = rank_count(ranks);
  std::optional<Results> all = measure_on(ranks, options);
  if (!all || seat_from_environment()) return all;
  for (int count = 2; count < most; count *= 2) {
    RankOptions fewer = ranks;
    fewer.gpus = count;
    const Results more = *measure_on(fewer, options);
    for (const Row& row : more.rows) {
      if (!row.name.ends_with("/ranks=1")) all->rows.push_back(row);
    }
  }
  std::sort(all->rows.begin(), all->rows.end(),
            [](const Row& a, const Row& b) { return strverscmp(a.name.c_str(), b.name.c_str()) < 0; });
  return all;
}

}  // namespace inkmend::bench
