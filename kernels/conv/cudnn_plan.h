// Chooses the cuDNN engine for a convolution.
#pragma once
#include <string>
#include <variant>

#include "kernels/conv/conv.h"
#include "kernels/conv/cudnn_descriptor.h"

namespace inkmend {

struct ConvPlan {
  Descriptor plan;
  int64_t workspace_bytes;
  bool tensor_cores;
};

// The unique ids of a plan's tensors.
constexpr int64_t kConvX = 1, kConvW = 2, kConvY = 3;

// Workspaces come out of the reserve beside a program's planned memory, and some float32 engines ask for gigabytes.
constexpr int64_t kMaxConvWorkspace = int64_t{64} << 20;

// A GPU's handle, or cuDNN's JSON description of a GPU that need not be present.
using PlanTarget = std::variant<cudnnHandle_t, std::string>;

// The first engine in cuDNN's ranking that repeats bit for bit, sums in float32 and keeps within that workspace. It is
// not chosen by timing, which would make two runs differ. A transposed convolution takes, if it can, one that copies no
// tensor.
ConvPlan plan_conv(const ConvShape& shape, const PlanTarget& target);

}  // namespace inkmend
