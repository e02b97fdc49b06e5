#include "bench/step_bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kernels/core/program.h"
#include "kernels/core/random.h"
#include "nn/network.h"

namespace inkmend {
namespace {

constexpr int kMostSteps = 100000;

// Noise, since zeros run faster than real data does.
PagePool noise_pages(Device& device, const Signature& signature, int patch) {
  const int side = 2 * patch;
  std::array<std::vector<uint8_t>, 4> pixels;
  const auto page = [&](int role, int channels) {
    pixels[role].resize(size_t{1} * side * side * channels);
    for (size_t i = 0; i < pixels[role].size(); ++i) pixels[role][i] = mix(role, i);
    return PageView{pixels[role].data(), side, side, channels};
  };
  const int form = signature.needs_form ? 1 : 0;
  const Example example{page(0, signature.input_channels), page(1, signature.output_channels), page(2, form),
                        page(3, form)};
  return {device, {&example, 1}};
}

// Sorted milliseconds a call, from samples of at least 20 ms that together take about `seconds`.
std::vector<double> sample(Backend& backend, const std::function<void()>& work, double seconds) {
  const double once = backend.time(work);
  const int repeats = std::clamp(static_cast<int>(20 / once), 1, 20);
  std::vector<double> times(std::clamp(static_cast<int>(1000 * seconds / (once * repeats)), 5, 50));
  for (double& time : times) {
    time = backend.time([&] {
      for (int i = 0; i < repeats; ++i) work();
    }) / repeats;
  }
  std::sort(times.begin(), times.end());
  return times;
}

double median(const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; }

}  // namespace

StepBench::StepBench(Device& device, const ModelSpec& spec, int batch, int patch, std::optional<bool> recompute)
    : device_(device),
      model_(device, spec, 1),
      pages_(noise_pages(device, model_.signature(), patch)),
      trainer_(model_, pages_,
               {.batch = batch,
                .patch = patch,
                .rates = std::vector(kMostSteps, 2e-4F),
                .adamw = {.clip_norm = 1},
                .recompute = recompute}) {
  // A model of two stages is timed in its second, which does more.
  TrainState state = trainer_.state();
  state.step = model_.network().first_stage_steps(kMostSteps);
  trainer_.resume(state);
  trainer_.advance(2);  // the first step plans, and the second captures
}

void StepBench::print_step(bool json) {
  const Program& step = trainer_.program();
  const std::vector<double> times = sample(
      device_.backend(), [&] { step.run(); }, 5);
  trainer_.advance(0);  // throws if a loss was not finite
  const Cost cost = step.cost();
  const int64_t bytes_a_parameter = 4 * sizeof(float) + (device_.precision() == DType::BF16 ? sizeof(Bf16) : 0);
  const int64_t peak = step.arena_bytes() + bytes_a_parameter * model_.parameters().size();
  if (json) {
    fmt::print(R"({{"device": "{}", "median_ms": {}, "min_ms": {}, "max_ms": {}, "launches": {}, "bytes": {}, )"
               R"("flops": {}, "peak_bytes": {}}})"
               "\n",
               device_.description(), median(times), times.front(), times.back(), step.launches().size(), cost.bytes,
               cost.flops, peak);
  } else {
    fmt::print(
        "{}: {:.3f} ms a step ({:.3f} to {:.3f}); {} operations, {:.2f} GB moved, {:.0f} GFLOP, {:.2f} GB held\n",
        device_.description(), median(times), times.front(), times.back(), step.launches().size(),
        static_cast<double>(cost.bytes) / 1e9, static_cast<double>(cost.flops) / 1e9, static_cast<double>(peak) / 1e9);
  }
}

void StepBench::print_profile() {
  struct Row {
    Launch launch;
    int count = 0;
  };
  std::map<std::tuple<std::string, int64_t, int64_t>, Row> rows;  // equal work is timed once
  for (const Launch& launch : trainer_.program().launches()) {
    ++rows.try_emplace({launch.name, -launch.cost.bytes, launch.cost.flops}, Row{launch}).first->second.count;
  }
  fmt::print("{}\n{:<22}{:>6}{:>10}{:>10}{:>9}{:>9}\n", device_.description(), "operation", "count", "MB", "µs", "GB/s",
             "TFLOP/s");
  std::map<std::string, double> totals;
  for (auto& [key, row] : rows) {
    row.launch.lane = Lane::Main;
    row.launch.after = -1;
    // Several in one graph, so that starting the graph is not what is timed.
    const std::vector<Launch> repeated(device_.kind() == DeviceKind::Cuda ? 10 : 1, row.launch);
    const std::function<void()> replay = device_.backend().replay(repeated);
    replay();
    replay();
    const double ms = median(sample(device_.backend(), replay, 0.01)) / static_cast<double>(repeated.size());
    const auto bytes = static_cast<double>(row.launch.cost.bytes), flops = static_cast<double>(row.launch.cost.flops);
    fmt::print("{:<22}{:>6}{:>10.1f}{:>10.1f}{:>9.0f}{:>9.2f}\n", row.launch.name, row.count, bytes / 1e6, 1000 * ms,
               bytes / ms / 1e6, flops / ms / 1e9);
    totals[row.launch.name] += row.count * ms;
    totals["~all"] += row.count * ms;
  }
  for (const auto& [name, ms] : totals) fmt::print("{:<22}{:>10.3f} ms a step\n", name, ms);
}

}  // namespace inkmend
