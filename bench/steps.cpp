#include "bench/steps.h"

#include <fmt/core.h>

#include "bench/check.h"
#include "bench/profile.h"

namespace inkmend::bench {
namespace {

constexpr double kSeconds = 3;
constexpr int kProfilePasses = 5;

std::vector<Row> time_step(const std::string& name, Device& device, const StepWork& work, const Options& options,
                           const Timer& timer) {
  const Check check = check_step(device, work);
  Training training(device, work);
  if (device.kind() == DeviceKind::Cuda) training.trainer.advance(1);  // captures the graph
  const Program& step = training.trainer.program();
  const Timing timing = timer.queued([&] { step.run(); }, options.seconds.value_or(kSeconds));
  std::vector<Row> rows;
  if (options.profile) rows = profile_rows(name, step.launches(), time_each_launch(device, step, kProfilePasses));
  training.trainer.advance(0);  // throws if a loss was not finite

  const int64_t held = training_bytes(training.model, training.trainer);
  rows.push_back({name,
                  Work::of(step.launches()),
                  timing,
                  {},
                  {{"peak_bytes", static_cast<double>(held)}, {"recomputed", training.trainer.recomputes() ? 1 : 0}}});
  for (Row& row : rows) row.check = check;
  return rows;
}

}  // namespace

Training::Training(Device& device, const StepWork& work)
    : model(device, work.spec, 1),
      pages(noise_pages(device, model.signature(), work.patch)),
      trainer(model, pages,
              {.batch = work.batch,
               .patch = work.patch,
               .rates = std::vector(kMostRuns, 2e-4F),
               .adamw = {.clip_norm = 1},
               .recompute = work.recompute,
               .skip_first_stage = true}),
      first(trainer.advance(1)[0]) {}

double step_error(const StepRecord& actual, const StepRecord& expected) {
  return std::max(relative_error({actual.loss}, {expected.loss}),
                  relative_error({actual.gradient_norm}, {expected.gradient_norm}));
}

ModelSpec spec_named(const std::string& name) {
  if (name != "docrestormer") return default_spec(name);
  ModelSpec spec = default_spec("restormer");
  for (const char* addition : {"dcle", "directional", "multiscale", "sapm"}) spec.settings.at(addition) = true;
  return spec;
}

ModelSpec shallow(ModelSpec spec) {
  if (spec.name != "restormer") return spec;
  spec.settings["blocks"] = std::vector<int64_t>{1, 1, 1, 1};
  spec.settings["refinement"] = 1;
  return spec;
}

Check check_step(Device& device, const StepWork& work) {
  const int patch = std::max(32, signature_of(work.spec).side_multiple);
  const StepWork small{shallow(work.spec), 2, patch, work.recompute};
  Device cpu(DeviceKind::Cpu, DType::F32);
  const StepRecord expected = Training(cpu, small).first;
  const StepRecord actual = Training(device, small).first;
  return require(whole_model_check(device, step_error(actual, expected)), "the loss or the gradient's norm");
}

std::optional<std::string> patch_obstacle(const ModelSpec& spec, int patch) {
  const int multiple = signature_of(spec).side_multiple;
  if (patch % multiple == 0) return {};
  return fmt::format("a --patch that is a multiple of {}", multiple);
}

Benchmark step_benchmark(const std::string& name, Device& device, const StepWork& work, const Options& options) {
  // Its widest tensors are counted in 32 bits, and the pages should not be drawn only to learn that.
  const bool too_large = int64_t{work.batch} * work.patch * work.patch >= 1 << 26;
  return {.name = name,
          .run = [=, &device, &options](const Timer& timer) { return time_step(name, device, work, options, timer); },
          .obstacle =
              too_large ? "a --batch and --patch of fewer than 2^26 pixels" : patch_obstacle(work.spec, work.patch)};
}

std::vector<NamedStep> usual_steps(const Device& device, const Options& options) {
  std::vector<NamedStep> steps;
  const auto add = [&](const char* model, int batch, int usual_patch) {
    const int patch = options.patch.value_or(usual_patch);
    steps.push_back({fmt::format("step/{}/{}x{}x{}", model, batch, patch, patch), {spec_named(model), batch, patch}});
  };
  add("hybrid", options.unet_batch(), 256);
  add("restormer", options.restormer_batch(device), 128);
  add("docrestormer", options.restormer_batch(device), 128);
  if (device.kind() == DeviceKind::Cuda && !options.patch) add("docrestormer", options.restormer_batch(device), 256);
  return steps;
}

void add_steps(Benchmarks& all, Device& device, const Options& options) {
  for (const NamedStep& step : usual_steps(device, options))
    all.push_back(step_benchmark(step.name, device, step.work, options));
}

}  // namespace inkmend::bench
