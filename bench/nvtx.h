#pragma once
#include <string>

namespace inkmend::bench {

// Shows in Nsight for as long as it lives. Does nothing without Nsight, or in a build without CUDA.
class NvtxRange {
 public:
  explicit NvtxRange(const std::string& name);
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange();
};

}  // namespace inkmend::bench
