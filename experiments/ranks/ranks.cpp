#include "experiments/ranks/ranks.h"

#include <unistd.h>

#include <thread>

#include "experiments/process/environment.h"
#include "experiments/process/private_folder.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/agreement.h"
#include "experiments/ranks/launcher.h"
#include "experiments/ranks/meeting.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

using Work = std::function<void(Device&)>;

constexpr int kMaxGpus = 64;
constexpr double kLeastTimeout = 2, kMostTimeout = 1e6;

void run_rank(const Seat& seat, const RankOptions& options, const fs::path& folder, const Watchdog::End& end,
              const Work& work) {
  if (seat.rank != 0) keep_quiet();
  const std::shared_ptr<Group> group = meet(seat, folder, options.timeout_seconds);
  Watchdog watchdog(*group, options.timeout_seconds, end);
  std::optional<Device> device;  // out here, since closing it after a failure may wait for the other ranks
  Ending ending;
  try {
    group->barrier();
    std::error_code ignored;
    if (group->leads()) fs::remove_all(folder, ignored);
    require_same(*group, "version", inkmend_version());
    device.emplace(options.kind, options.precision, group);
    require_same(*group, "device", device->kind() == DeviceKind::Cuda ? "cuda" : "cpu");
    require_same(*group, "precision", name_of(device->precision()));
    work(*device);
    flush_output();
    const Lockstep watched(*group);
    device.reset();
  } catch (const ConnectionLost&) {
    std::this_thread::sleep_for(std::chrono::seconds(5));  // in which the watchdog names the rank, and ends this one
    ending = ending_of(std::current_exception());
  } catch (const std::exception&) {
    ending = ending_of(std::current_exception());
  }
  watchdog.finish(ending);
}

void require_gpus(const RankOptions& options) {
  if (!options.gpus || options.kind == DeviceKind::Cpu) return;
  const int present = gpu_count();
  if (present == 0 && !options.kind) {
    fail("--gpus is {}, but no GPU can be used; see inkmend doctor, or add --device cpu", *options.gpus);
  }
  if (present == 0 || present >= *options.gpus) return;  // opening the device says why there is none
  fail("--gpus is {}, but there {} only {}; lower it, or check CUDA_VISIBLE_DEVICES", *options.gpus,
       present == 1 ? "is" : "are", present);
}

void run_here(const RankOptions& options, const Work& work) {
  const PrivateFolder folder;
  throw_unless_success(launch(*options.gpus, [&](int rank, const Watchdog::End& end) {
    require_gpus(options);
    run_rank({rank, *options.gpus}, options, folder.path(), end, work);
  }));
}

void run_in_cluster(const Seat& seat, const RankOptions& options, const fs::path& out, const Work& work) {
  // Each rank may have a log of its own, so each says why it ends.
  const Watchdog::End end = [](const Ending& ending) {
    const char* over_the_bar = isatty(STDERR_FILENO) == 1 ? "\r\x1b[K" : "";
    exit_now(ending.status, ending.status == 0 ? "" : fmt::format("{}inkmend: {}\n", over_the_bar, ending.message),
             STDERR_FILENO);
  };
  try {
    run_rank(seat, options, out / seat.folder_name, end, work);
  } catch (const std::exception&) {
    end(ending_of(std::current_exception()));
  }
}

}  // namespace

int rank_count(const RankOptions& options) {
  if (options.gpus && (*options.gpus < 1 || *options.gpus > kMaxGpus)) {
    fail("--gpus is {}, but must be from 1 to {}", *options.gpus, kMaxGpus);
  }
  const std::optional<Seat> seat = seat_from_environment();
  if (seat && options.gpus && *options.gpus != seat->ranks) {
    fail("--gpus is {}, but this is one of {} ranks that a launcher has started; leave --gpus out, or unset {}",
         *options.gpus, seat->ranks, seat->variable);
  }
  return seat ? seat->ranks : options.gpus.value_or(1);
}

void run_on_ranks(const RankOptions& options, const fs::path& out, const Work& work) {
  if (!(options.timeout_seconds >= kLeastTimeout && options.timeout_seconds <= kMostTimeout)) {
    fail("--timeout is {}, but must be from {} to {} seconds", options.timeout_seconds, kLeastTimeout, kMostTimeout);
  }
  if (rank_count(options) == 1) {
    require_gpus(options);
    Device device(options.kind, options.precision);
    work(device);
  } else if (const std::optional<Seat> seat = seat_from_environment()) {
    run_in_cluster(*seat, options, out, work);
  } else {
    run_here(options, work);
  }
}

}  // namespace inkmend
