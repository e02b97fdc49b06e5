// Ends all ranks together. A rank's own thread may be stuck in a collective for ever, so other threads keep watch: each
// rank swaps heartbeats with the leader, which passes one verdict for all. The others judge only the leader.
#pragma once
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "experiments/ranks/ending.h"
#include "kernels/collective/group.h"

namespace inkmend {

class Watchdog {
 public:
  using End = std::function<void(const Ending&)>;

  // Calls `end`, which should end the process, on a thread of its own once a rank has failed, died or hung.
  Watchdog(Group& group, double timeout_seconds, End end);
  // Waits for the verdict, so finish() comes first.
  ~Watchdog();

  // Reports how this rank's work has ended, and waits for the verdict.
  void finish(const Ending& own);

 private:
  struct Beat {
    int64_t progress = 0;
    bool waiting = false, in_lockstep = false;
    bool over = false;  // a rank has finished, or the leader has its verdict
    int status = 0;
    char message[2000] = "";
  };
  struct Link {
    int peer;
    Beat heard{};
    double silent_for = 0;
    bool lost = false, closed = false;
  };

  Beat own_beat() const;
  void converse(Link& link);
  void watch();
  void count_time(double seconds);
  std::optional<Ending> judge() const;
  std::optional<Ending> judge_as_leader() const;

  Group& group_;
  double timeout_;
  End end_;

  std::mutex mutex_;  // of all that follows
  std::condition_variable changed_;
  std::vector<Link> links_;
  std::optional<Ending> own_, verdict_;
  int64_t progress_ = 0;  // of all ranks that this one hears
  double stalled_for_ = 0, since_failure_ = 0;

  std::vector<std::jthread> talkers_;
  std::jthread watcher_;
};

}  // namespace inkmend
