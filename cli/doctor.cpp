#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/device_choice.h"
#include "eval/text_reader.h"
#include "experiments/config/shipped.h"
#include "experiments/process/environment.h"
#include "experiments/self_check.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

void print_row(std::string_view name, std::string_view value) { fmt::print("{:<14}{}\n", name, value); }

class Doctor : public Command {
  Usage usage() override {
    return {"doctor",
            "List devices, libraries and OCR languages, and check that a tiny model learns",
            "inkmend doctor",
            {device_.device_argument(), device_.precision_argument()}};
  }

  void check(DeviceKind kind) const {
    Device device(kind, device_.precision());
    const SelfCheck result = run_self_check(device);
    print_row("self-check",
              fmt::format("{} on {}: loss {:.4f} to {:.4f} in {} steps", result.passed() ? "passed" : "FAILED",
                          device.description(), result.loss_before, result.loss_after, result.steps));
    if (!result.passed()) {
      fail("a tiny model does not learn on {}; try another --device or --precision, and report this output",
           device.description());
    }
  }

  void run() override {
    print_row("inkmend", inkmend_version());
    const std::filesystem::path configs = shipped_configs();
    print_row("configs", configs.empty() ? "none; install inkmend with cmake --install" : configs.string());
    print_row("machine", describe_machine());
    for (const auto& [name, version] : library_versions()) print_row(name, version);
    const std::vector<std::string> languages = installed_ocr_languages();
    print_row("OCR languages", languages.empty() ? "none; install tesseract-ocr-bod, or another tesseract-ocr-LANGUAGE"
                                                 : fmt::format("{}", fmt::join(languages, ", ")));
    const std::optional<std::string> obstacle = cuda_obstacle();
    print_row("GPU", obstacle ? "none: " + *obstacle : Device(DeviceKind::Cuda).description());
    if (device_.kind()) return check(*device_.kind());
    check(DeviceKind::Cpu);
    if (!obstacle) check(DeviceKind::Cuda);
  }

  DeviceChoice device_;
};

}  // namespace

std::unique_ptr<Command> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace inkmend
