// What ranks must have in common before they go on. All ranks make these calls, and none returns unless all agree.
#pragma once
#include "experiments/config/config.h"
#include "kernels/collective/group.h"

namespace inkmend {

// `what` completes "its …", as in "precision".
void require_same(Group& group, const std::string& what, const std::string& value);

// Paths may differ from machine to machine.
void require_same_config(Group& group, const Config& config);

bool leaders_choice(Group& group, bool choice);

// Runs `work` on the leader and then on the others, which therefore find the files that it makes.
template <class Work>
auto leader_first(Group& group, const Work& work) {
  if (!group.leads()) group.barrier();
  auto result = work();
  if (group.leads()) group.barrier();
  return result;
}

}  // namespace inkmend
