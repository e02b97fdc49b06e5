#include "cli/device_choice.h"

#include "experiments/process/progress.h"

namespace inkmend {
namespace {

void announce(const Device& device) { say("Computing on " + device.description() + "."); }

}  // namespace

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

Argument DeviceChoice::gpus_argument() {
  return {"--gpus", &gpus_, "Starts a rank on each of so many GPUs; with --device cpu, so many ranks", "N"};
}

Argument DeviceChoice::timeout_argument() {
  return {"--timeout", &timeout_, "After which a rank that does not come, or hangs, ends the others", "SECONDS"};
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
  announce(*device);
  return device;
}

RankOptions DeviceChoice::rank_options() const { return {kind(), precision(), gpus_, timeout_}; }

void DeviceChoice::on_each_rank(const std::filesystem::path& out, const std::function<void(Device&)>& work) const {
  run_on_ranks(rank_options(), out, [&](Device& device) {
    announce(device);
    work(device);
  });
}

}  // namespace inkmend
