#include "experiments/ranks/meeting.h"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <random>
#include <thread>

#include "data/atomic_file.h"
#include "experiments/progress.h"
#include "experiments/ranks/network.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// The innermost launcher first, since srun may start the others. Slurm's SLURM_NTASKS would not do: the script of a
// job has it too, and a command there runs alone.
constexpr std::pair<const char*, const char*> kSeatVariables[] = {{"RANK", "WORLD_SIZE"},
                                                                  {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                                  {"PMI_RANK", "PMI_SIZE"},
                                                                  {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
constexpr int kMaxRanks = 1024;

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
  return {fingerprint(machine + host_name()), fingerprint(fs::read_symlink("/proc/self/ns/net", ignored).string()),
          fingerprint({reinterpret_cast<const char*>(&cores), sizeof cores}),
          fmt::format("{:x}-{:x}", random(), random())};
}

fs::path card_file(const fs::path& folder, int rank) { return folder / fmt::format("rank-{}", rank); }

std::vector<Card> read_cards(const fs::path& folder, int ranks) {
  std::vector<Card> cards(ranks);
  for (int rank = 0; Card & card : cards) {
    std::ifstream(card_file(folder, rank++)) >> card.machine >> card.network >> card.cores >> card.nonce >> card.roster;
  }
  return cards;
}

// A card that shows this rank's roster has seen its nonce, and so cannot be left over from an earlier start.
std::vector<Card> exchange_cards(Seat seat, const fs::path& folder, double seconds) {
  Card own = own_card();
  for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::milliseconds(10 + 2 * seat.ranks))) {
    std::vector<Card> cards = read_cards(folder, seat.ranks);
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
    if (waited.seconds() < seconds) continue;
    fail("{} of {} did not come to {} in {}; give all ranks one --out that they can reach, or a longer --timeout",
         name_ranks(missing), seat.ranks, folder.string(), format_duration(seconds));
  }
}

}  // namespace

std::optional<Seat> seat_from_environment() {
  for (const auto& [rank, ranks] : kSeatVariables) {
    if (!std::getenv(rank) || !std::getenv(ranks)) continue;
    const int count = number_in(ranks, 1, kMaxRanks);
    if (count > 1) return Seat{number_in(rank, 0, count - 1), count};
  }
  return {};
}

std::shared_ptr<Group> meet(Seat seat, const fs::path& folder, double seconds) {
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

  const std::string address = on_same_network == seat.ranks ? keep_to_loopback() : outward_address();
  fs::create_directory(folder / own.roster);
  return std::make_shared<Group>(place, folder / own.roster, address, seconds);
}

std::string name_ranks(const std::vector<int>& ranks) {
  return fmt::format("rank{} {}", ranks.size() == 1 ? "" : "s", fmt::join(ranks, ", "));
}

}  // namespace inkmend
