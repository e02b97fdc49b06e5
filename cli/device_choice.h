// --device and --precision, for each command that computes.
#pragma once
#include "cli/command.h"
#include "kernels/core/device.h"

namespace inkmend {

class DeviceChoice {
 public:
  Argument device_argument();
  Argument precision_argument();

  std::optional<DeviceKind> kind() const;
  std::optional<DType> precision() const;

  // Also says which device it is.
  std::unique_ptr<Device> open() const;

 private:
  std::string device_ = "auto", precision_ = "auto";
};

}  // namespace inkmend
