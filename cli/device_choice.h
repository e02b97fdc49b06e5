// --device and --precision, for each command that computes; --gpus and --timeout, for those that spread their work.
#pragma once
#include "cli/command.h"
#include "experiments/ranks/ranks.h"

namespace inkmend {

class DeviceChoice {
 public:
  explicit DeviceChoice(std::string precision = "auto") : precision_(std::move(precision)) {}

  Argument device_argument();
  Argument precision_argument();
  Argument gpus_argument();
  Argument timeout_argument();

  std::optional<DeviceKind> kind() const;
  std::optional<DType> precision() const;

  // For another command of this program.
  std::vector<std::string> as_arguments() const { return {"--device", device_, "--precision", precision_}; }

  // Also says which device it is.
  std::unique_ptr<Device> open() const;
  // Calls `work` on each rank, as run_on_ranks does. Ranks that a cluster started meet in the folder `out`.
  void on_each_rank(const std::filesystem::path& out, const std::function<void(Device&)>& work) const;
  RankOptions rank_options() const;

 private:
  std::string device_ = "auto", precision_;
  std::optional<int> gpus_;
  double timeout_ = RankOptions().timeout_seconds;
};

}  // namespace inkmend
