#include "experiments/ranks/launcher.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

// Once one rank has failed, the leader may still be passing the verdict on.
constexpr double kSecondsToFollow = 2.5;

// While it lives, these signals wait to be asked for.
class HeldSignals {
 public:
  HeldSignals() {
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the ranks' statuses would be lost
    sigemptyset(&held_);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&held_, signal);
    sigprocmask(SIG_BLOCK, &held_, &usual_);
  }
  ~HeldSignals() { release(); }

  void release() const { sigprocmask(SIG_SETMASK, &usual_, nullptr); }
  // The next signal, or -1 after a tenth of a second.
  int next() const {
    const timespec wait{0, 100'000'000};
    return sigtimedwait(&held_, nullptr, &wait);
  }

 private:
  sigset_t held_{}, usual_{};
};

class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    send(SIGKILL);
    if (running()) waitpid(id_, nullptr, 0);
    close(last_words_);
  }

  void start(const HeldSignals& signals, const std::function<void(const Watchdog::End&)>& main) {
    const pid_t parent = getpid();
    std::fflush(nullptr);
    if (last_words_ < 0 || (id_ = fork()) < 0) fail("cannot start a rank: {}", std::strerror(errno));
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kFailure);
    signals.release();
    const Watchdog::End end = [this](const Ending& ending) { exit_now(ending.status, ending.message, last_words_); };
    try {
      main(end);
    } catch (...) {
      end(ending_of(std::current_exception()));
    }
    end({});
  }

  bool running() const { return id_ > 0; }
  void send(int signal) const {
    if (running()) kill(id_, signal);
  }
  void poll() {
    if (running() && waitpid(id_, &status_, WNOHANG) == id_) id_ = 0;
  }
  bool has_failed() const { return status_ != 0; }
  int killed_by() const { return WIFSIGNALED(status_) ? WTERMSIG(status_) : 0; }

  Ending ending() const {
    std::string message(lseek(last_words_, 0, SEEK_END), ' ');
    message.resize(std::max<ssize_t>(0, pread(last_words_, message.data(), message.size(), 0)));
    return {WEXITSTATUS(status_), message};
  }

 private:
  pid_t id_ = 0;
  int status_ = 0;
  int last_words_ = memfd_create("last words", MFD_CLOEXEC);
};

Ending verdict_of(const std::vector<Child>& children, int stop) {
  for (int rank = 0; rank < std::ssize(children); ++rank) {
    const Child& child = children[rank];
    if (const int signal = child.killed_by()) {
      // Outside training there is nothing to save, and the signal simply ends a rank.
      if (stop != 0 && (signal == SIGTERM || signal == SIGINT)) return {kSignalBase + stop, "stopped"};
      return {kFailure, fmt::format("rank {} has died of signal {} ({})", rank, signal, strsignal(signal))};
    }
    if (child.has_failed() && child.ending().message.empty()) {
      return {kFailure, fmt::format("rank {} has died with status {}", rank, child.ending().status)};
    }
  }
  const auto failed = std::find_if(children.begin(), children.end(), std::mem_fn(&Child::has_failed));
  if (failed == children.end()) return {};
  Ending ending = failed->ending();
  if (stop != 0 && ending.status > kSignalBase) ending.status = kSignalBase + stop;
  return ending;
}

}  // namespace

Ending launch(int ranks, const std::function<void(int rank, const Watchdog::End& end)>& rank_main) {
  const HeldSignals signals;
  std::vector<Child> children(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    children[rank].start(signals, [&](const Watchdog::End& end) { rank_main(rank, end); });
  }

  const auto any = [&](auto question) { return std::any_of(children.begin(), children.end(), std::mem_fn(question)); };
  int stop = 0;
  Stopwatch since_all_well;
  while (any(&Child::running) && !any(&Child::killed_by) && since_all_well.seconds() < kSecondsToFollow) {
    const int signal = signals.next();
    if (signal == SIGINT && stop == SIGINT) return {kSignalBase + SIGINT, "stopped without saving"};
    if (signal == SIGINT || signal == SIGTERM) {
      stop = signal;
      // Not SIGINT, which the terminal has sent them too: a second would be fatal.
      for (const Child& child : children) child.send(SIGTERM);
    }
    if (!any(&Child::has_failed)) since_all_well = {};
    for (Child& child : children) child.poll();
  }
  return verdict_of(children, stop);
}

void exit_now(int status, const std::string& message, int descriptor) {
  alarm(2);  // a full pipe may be the very thing that hangs
  std::fflush(stdout);
  dprintf(descriptor, "%s", message.c_str());
  _exit(status);
}

}  // namespace inkmend
