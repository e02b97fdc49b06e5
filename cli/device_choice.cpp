#include "cli/device_choice.h"

#include "experiments/progress.h"

namespace inkmend {

Argument DeviceChoice::device_argument() {
  return {.name = "--device",
          .target = &device_,
          .help = "auto takes a GPU if there is one",
          .choices = {"auto", "cpu", "cuda"}};
}

Argument DeviceChoice::precision_argument() {
  return {.name = "--precision",
          .target = &precision_,
          .help = "Of activations; auto takes bf16 where the hardware multiplies it",
          .choices = {"auto", "bf16", "fp32"}};
}

std::optional<DeviceKind> DeviceChoice::kind() const {
  if (device_ == "auto") return {};
  return device_ == "cuda" ? DeviceKind::Cuda : DeviceKind::Cpu;
}

std::optional<DType> DeviceChoice::precision() const {
  if (precision_ == "auto") return {};
  return precision_ == "bf16" ? DType::BF16 : DType::F32;
}

std::unique_ptr<Device> DeviceChoice::open() const {
  auto device = std::make_unique<Device>(kind(), precision());
  say("Computing on " + device->description() + ".");
  return device;
}

}  // namespace inkmend
