// How ranks find each other: through files in a folder that all can reach, so that no port or server is agreed first.
#pragma once
#include <optional>

#include "kernels/collective/group.h"

namespace inkmend {

// How the name starts of a folder, within --out, where the ranks of a cluster meet.
inline constexpr const char* kMeetingName = ".inkmend-ranks";

struct Seat {
  int rank, ranks;
  const char* variable = nullptr;  // that gave `ranks`
  std::string folder_name{};       // differs between jobs, whose ranks would otherwise meet each other's
};

// Where torchrun, mpirun or srun has put this process, if it is one of several.
std::optional<Seat> seat_from_environment();

// Waits for the others, for `seconds` at most, and connects to them; on one machine, over loopback alone. Ranks that
// share cores divide their threads. What an earlier meeting left in it does no harm.
std::shared_ptr<Group> meet(const Seat& seat, const std::filesystem::path& folder, double seconds);

// "rank 1", "ranks 1, 2".
std::string name_ranks(const std::vector<int>& ranks);

}  // namespace inkmend
