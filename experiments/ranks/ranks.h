// Runs a command's work on one rank or many, whoever starts them.
#pragma once
#include <filesystem>
#include <functional>

#include "kernels/collective/group.h"
#include "kernels/core/device.h"

namespace inkmend {

struct RankOptions {
  std::optional<DeviceKind> kind{};
  std::optional<DType> precision{};
  std::optional<int> gpus{};  // how many ranks to start on this machine
  double timeout_seconds = 120;
};

// How many ranks run_on_ranks would have.
int rank_count(const RankOptions& options);

// Calls `work` on each rank, with a device whose group they form. Only the leader's say() is heard. If any rank fails,
// dies or hangs, all end, and this throws or ends the process. Ranks that a cluster has started meet in `out`.
// With `gpus`, the ranks are copies of this process, which must not have used threads or a GPU yet.
void run_on_ranks(const RankOptions& options, const std::filesystem::path& out,
                  const std::function<void(Device&)>& work);

}  // namespace inkmend
