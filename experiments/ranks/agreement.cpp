#include "experiments/ranks/agreement.h"

#include <fmt/format.h>

#include "kernels/core/error.h"

namespace inkmend {

void require_same(Group& group, const std::string& what, const std::string& value) {
  const std::string leaders = group.broadcast(value);
  if (value != leaders) {
    fail("its {} is {}, but rank 0's is {}; give all ranks the same command and files", what, value, leaders);
  }
  group.barrier();
}

void require_same_config(Group& group, const Config& config) {
  const std::string leaders = group.broadcast(to_yaml(config));
  if (!group.leads()) {
    const std::vector<std::string> changed = differences(parse_config(leaders, "the config of rank 0"), config);
    if (!changed.empty()) {
      fail("its config differs from rank 0's: {}; give all ranks the same", fmt::join(changed, ", "));
    }
  }
  group.barrier();
}

bool leaders_choice(Group& group, bool choice) { return group.broadcast(choice ? "yes" : "no") == "yes"; }

}  // namespace inkmend
