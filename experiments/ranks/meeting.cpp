#include "experiments/ranks/meeting.h"

#include <fmt/format.h>
#include <glib.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <opencv2/core/utility.hpp>
#include <random>
#include <thread>

#include "data/files/atomic_file.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/network.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

struct Launcher {
  const char *rank, *ranks;
  std::array<const char*, 2> job;  // the same on all ranks of a job, if set
};

// The innermost launcher first, since srun may start the others. Slurm's SLURM_NTASKS would not do: the script of a
// job has it too, and a command there runs alone.
constexpr Launcher kLaunchers[] = {{"RANK", "WORLD_SIZE", {"TORCHELASTIC_RUN_ID", "MASTER_PORT"}},
                                   {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE"}},
                                   {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID"}},
                                   {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}}};
constexpr int kMaxRanks = 1024;
constexpr double kSecondsInSilence = 3;

int number_in(const char* variable, int least, int most) {
  const std::string_view text = std::getenv(variable);
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    fail("the variable {} is \"{}\", but must be from {} to {}; unset it to run alone", variable, text, least, most);
  }
  return number;
}

// What a rank tells the others, as words.
struct Card {
  std::string machine, network, cores;
  std::string nonce;     // new at each start
  std::string roster{};  // a hash of the nonces that it has read
};

Card own_card() {
  std::string machine;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> machine;
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  std::random_device random;
  std::error_code ignored;
  return {
      fingerprint(machine + g_get_host_name()), fingerprint(fs::read_symlink("/proc/self/ns/net", ignored).string()),
      fingerprint({reinterpret_cast<const char*>(&cores), sizeof cores}), fmt::format("{:x}-{:x}", random(), random())};
}

fs::path card_file(const fs::path& folder, int rank) { return folder / fmt::format("rank-{}", rank); }

// A card whose file has gone stays as it was.
void read_cards(const fs::path& folder, std::vector<Card>& cards) {
  for (int rank = 0; Card & card : cards) {
    std::ifstream(card_file(folder, rank++)) >> card.machine >> card.network >> card.cores >> card.nonce >> card.roster;
  }
}

// A card that shows this rank's roster has seen its nonce, and so cannot be left over from an earlier start.
std::vector<Card> exchange_cards(const Seat& seat, const fs::path& folder, double seconds) {
  Card own = own_card();
  std::vector<Card> cards(seat.ranks);
  // A shell that a launcher has started passes its variables on to every command.
  const std::string way_out = seat.variable ? fmt::format("; to run alone, unset {}", seat.variable) : "";
  bool has_spoken = false;
  for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::milliseconds(10 + 2 * seat.ranks))) {
    read_cards(folder, cards);
    cards[seat.rank] = own;
    Hash roster;
    for (const Card& card : cards) roster.add(card.nonce);
    if (std::exchange(own.roster, roster.hex()) != roster.hex()) {
      write_file(card_file(folder, seat.rank),
                 fmt::format("{} {} {} {} {}\n", own.machine, own.network, own.cores, own.nonce, own.roster));
      continue;
    }
    std::vector<int> missing;
    for (int rank = 0; rank < seat.ranks; ++rank) {
      if (cards[rank].roster != own.roster) missing.push_back(rank);
    }
    if (missing.empty()) return cards;
    if (waited.seconds() > kSecondsInSilence && !std::exchange(has_spoken, true)) {
      say(fmt::format("Waiting for {} of {}{}.", name_ranks(missing), seat.ranks, way_out));
    }
    if (waited.seconds() < seconds) continue;
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    fail("{} of {} did not come to {} in {}; give all ranks one --out that they can reach, or a longer --timeout{}",
         name_ranks(missing), seat.ranks, folder.string(), format_duration(seconds), way_out);
  }
}

}  // namespace

std::optional<Seat> seat_from_environment() {
  for (const auto& [rank, ranks, job] : kLaunchers) {
    if (!std::getenv(rank) || !std::getenv(ranks)) continue;
    const int count = number_in(ranks, 1, kMaxRanks);
    if (count == 1) continue;
    Hash id;
    for (const char* variable : job) {
      if (const char* value = variable ? std::getenv(variable) : nullptr) id.add(value);
    }
    return Seat{number_in(rank, 0, count - 1), count, ranks, fmt::format("{}-{}", kMeetingName, id.hex())};
  }
  return {};
}

std::shared_ptr<Group> meet(const Seat& seat, const fs::path& folder, double seconds) {
  const std::vector<Card> cards = exchange_cards(seat, folder, seconds);
  const Card& own = cards[seat.rank];
  Place place{seat.rank, seat.ranks, 0, 0};
  int on_same_cores = 0, on_same_network = 0;
  for (int rank = 0; rank < seat.ranks; ++rank) {
    if (cards[rank].machine != own.machine) continue;
    place.local_rank += rank < seat.rank ? 1 : 0;
    place.local_ranks += 1;
    on_same_cores += cards[rank].cores == own.cores ? 1 : 0;
    on_same_network += cards[rank].network == own.network ? 1 : 0;
  }
  if (!std::getenv("OMP_NUM_THREADS")) omp_set_num_threads(std::max(1, omp_get_num_procs() / on_same_cores));
  // The leader keeps OpenCV's, since it makes the dataset alone.
  if (seat.rank != 0) cv::setNumThreads(std::max(1, cv::getNumThreads() / on_same_cores));

  const std::string address = on_same_network == seat.ranks ? keep_to_loopback() : outward_address();
  fs::create_directory(folder / own.roster);
  return std::make_shared<Group>(place, folder / own.roster, address, seconds);
}

std::string name_ranks(const std::vector<int>& ranks) {
  return fmt::format("rank{} {}", ranks.size() == 1 ? "" : "s", fmt::join(ranks, ", "));
}

}  // namespace inkmend
