// The part of `inkmend bench` that needs no image libraries, and steps of models with any settings.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/results_json.h"
#include "bench/steps.h"

namespace {

using namespace inkmend;
using namespace inkmend::bench;

void assign(Setting& setting, const std::string& text) {
  const auto read = [&]<class T>(T& value) {
    if (!CLI::detail::lexical_conversion<T, T>(CLI::detail::split(text, ','), value)) {
      throw std::runtime_error("cannot read the value " + text);
    }
  };
  std::visit(read, setting);
}

ModelSpec read_spec(const std::string& name, const std::vector<std::string>& settings) {
  ModelSpec spec = spec_named(name);
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    const auto known = spec.settings.find(setting.substr(0, equals));
    if (equals == std::string::npos || known == spec.settings.end()) throw std::runtime_error("cannot set " + setting);
    assign(known->second, setting.substr(equals + 1));
  }
  return spec;
}

// One flat object, which bench/peer reads.
void print_step_json(const std::string& device, const Row& step) {
  fmt::print(R"({{"device": "{}", "median_ms": {}, "min_ms": {}, "max_ms": {}, "launches": {}, "bytes": {}, )"
             R"("flops": {}, "peak_bytes": {:.0f}}})"
             "\n",
             device, step.timing.median, step.timing.min, step.timing.max, step.work.operations, step.work.bytes,
             step.work.flops, step.extras.at("peak_bytes"));
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times kernels and training steps");
  std::string action, model = "hybrid", device_name = "auto", precision = "auto", shapes;
  std::vector<std::string> settings;
  Options options;
  bool json = false, list = false, recompute = false;
  app.add_option("action", action, "a model's step, its profile, or what FILTER names as in inkmend bench")
      ->required()
      ->check(CLI::IsMember({"step", "profile", "run"}));
  app.add_option("FILTER", options.filters);
  app.add_option("--model", model);
  app.add_option("--set", settings, "a setting of the model, as KEY=VALUE")->allow_extra_args(false);
  app.add_option("--device", device_name)->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  app.add_option("--precision", precision)->check(CLI::IsMember({"auto", "bf16", "fp32"}));
  app.add_option("--batch", options.batch);
  app.add_option("--patch", options.patch);
  app.add_option("--shape", shapes, "NxHxWxC of the kernels");
  app.add_flag("--cold", options.cold, "empty the caches before each run");
  app.add_flag("--recompute", recompute, "recompute activations even if they fit");
  app.add_flag("--list", list, "print names and counts, and run nothing");
  app.add_flag("--json", json);
  CLI11_PARSE(app, argc, argv);
  options.shapes = parse_shapes(shapes);
  options.profile = action == "profile";

  Device device(
      device_name == "auto" ? std::nullopt : std::optional(device_name == "cpu" ? DeviceKind::Cpu : DeviceKind::Cuda),
      precision == "auto" ? std::nullopt : std::optional(precision == "fp32" ? DType::F32 : DType::BF16));
  Benchmarks all = engine_benchmarks(device, options);
  if (action != "run") {
    const StepWork work{read_spec(model, settings), options.batch.value_or(8), options.patch.value_or(256),
                        recompute ? std::optional(true) : std::nullopt};
    all = {step_benchmark("step/" + model, device, work, options)};
  }
  const auto show = [&](const std::string& line) {
    fmt::print(json ? stderr : stdout, "{}\n", line);
    std::fflush(stdout);
  };
  if (list) {
    list_benchmarks(all, options, show);
    return 0;
  }
  const Benchmarks chosen = select(all, options);
  if (action == "step" && json) {
    print_step_json(device.description(), chosen[0].run(Timer(device, options.cold))[0]);
    return 0;
  }
  const Results results = run_benchmarks(device, chosen, options, show);
  if (json) fmt::print("{}", to_json(results));
  require_no_failures(results);
} catch (const std::exception& error) {
  fmt::print(stderr, "engine_bench: {}\n", error.what());
  return 1;
}
