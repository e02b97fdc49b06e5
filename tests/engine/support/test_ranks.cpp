#include "tests/engine/support/test_ranks.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

constexpr const char* kPlaceVariable = "INKMEND_TEST_PLACE";

std::shared_ptr<Group> join(int rank, int ranks, const std::filesystem::path& folder) {
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  // NCCL lets ranks share a GPU only if it takes them for different machines.
  if (std::getenv("NCCL_HOSTID")) setenv("NCCL_HOSTID", std::to_string(rank).c_str(), 1);
  return std::make_shared<Group>(Place{rank, ranks, rank, ranks}, folder, "127.0.0.1", 300);
}

pid_t start_rank(int rank, int ranks, const std::filesystem::path& folder) {
  std::string place = fmt::format("{}={} {} {}", kPlaceVariable, rank, ranks, folder.string());
  std::string program = std::filesystem::read_symlink("/proc/self/exe"), quiet = "--minimal";
  std::string filter = fmt::format("--test-case={}", doctest::getContextOptions()->currentTest->m_name);
  std::vector<char*> variables{place.data()};
  for (char** inherited = environ; *inherited; ++inherited) {
    if (!std::string_view(*inherited).starts_with("INKMEND_TEST_TALLY=")) variables.push_back(*inherited);
  }
  variables.push_back(nullptr);
  char* const arguments[] = {program.data(), filter.data(), quiet.data(), nullptr};
  pid_t id = 0;
  REQUIRE(posix_spawn(&id, program.c_str(), nullptr, nullptr, arguments, variables.data()) == 0);
  return id;
}

}  // namespace

bool has_room_for(int ranks) {
  return kind_under_test() == DeviceKind::Cpu || gpu_count() >= (std::getenv("NCCL_HOSTID") ? 1 : ranks);
}

void on_ranks(const std::vector<int>& counts, const std::function<void(const std::shared_ptr<Group>&)>& body) {
  if (const char* place = std::getenv(kPlaceVariable)) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::istringstream words(place);
    int rank = 0, ranks = 0;
    std::string folder;
    std::getline(words >> rank >> ranks >> std::ws, folder);
    return body(join(rank, ranks, folder));
  }
  for (const int ranks : counts) {
    if (!has_room_for(ranks)) continue;
    CAPTURE(ranks);
    const ScratchFolder folder;
    std::vector<pid_t> others;
    for (int rank = 1; rank < ranks; ++rank) others.push_back(start_rank(rank, ranks, folder.path()));
    body(join(0, ranks, folder.path()));
    for (const pid_t other : others) {
      int status = -1;
      waitpid(other, &status, 0);
      CHECK(status == 0);
    }
  }
}

}  // namespace inkmend
