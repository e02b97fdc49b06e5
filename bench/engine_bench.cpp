// Times the training step of a model, whole or launch by launch, on pages that are already on the device.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/step_bench.h"

namespace {

using namespace inkmend;

void assign(Setting& setting, const std::string& text) {
  const auto read = [&]<class T>(T& value) {
    if (!CLI::detail::lexical_conversion<T, T>(CLI::detail::split(text, ','), value)) {
      throw std::runtime_error("cannot read the value " + text);
    }
  };
  std::visit(read, setting);
}

ModelSpec read_spec(const std::string& name, const std::vector<std::string>& settings) {
  ModelSpec spec = default_spec(name);
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    const auto known = spec.settings.find(setting.substr(0, equals));
    if (equals == std::string::npos || known == spec.settings.end()) throw std::runtime_error("cannot set " + setting);
    assign(known->second, setting.substr(equals + 1));
  }
  return spec;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times the training step");
  std::string action, model = "hybrid", device_name = "auto", precision = "auto";
  std::vector<std::string> settings;
  int batch = 8, patch = 256;
  bool json = false, recompute = false;
  app.add_option("action", action, "the whole step, or each launch alone")
      ->required()
      ->check(CLI::IsMember({"step", "profile"}));
  app.add_option("--model", model);
  app.add_option("--set", settings, "a setting of the model, as KEY=VALUE")->allow_extra_args(false);
  app.add_option("--device", device_name)->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  app.add_option("--precision", precision)->check(CLI::IsMember({"auto", "bf16", "fp32"}));
  app.add_option("--batch", batch)->check(CLI::PositiveNumber);
  app.add_option("--patch", patch)->check(CLI::Range(1, 8192));
  app.add_flag("--recompute", recompute, "recompute activations even if they fit");
  app.add_flag("--json", json);
  CLI11_PARSE(app, argc, argv);

  Device device(
      device_name == "auto" ? std::nullopt : std::optional(device_name == "cpu" ? DeviceKind::Cpu : DeviceKind::Cuda),
      precision == "auto" ? std::nullopt : std::optional(precision == "fp32" ? DType::F32 : DType::BF16));
  StepBench bench(device, read_spec(model, settings), batch, patch, recompute ? std::optional(true) : std::nullopt);
  action == "step" ? bench.print_step(json) : bench.print_profile();
} catch (const std::exception& error) {
  fmt::print(stderr, "engine_bench: {}\n", error.what());
  return 1;
}
