#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace inkmend {

// A tensor as files hold it: on the host, float32, in PyTorch's layout, without padding.
struct HostTensor {
  std::vector<int64_t> shape;
  std::vector<float> values;

  bool operator==(const HostTensor&) const = default;
};

using NamedTensors = std::map<std::string, HostTensor>;

}  // namespace inkmend
