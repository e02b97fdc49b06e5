#include "experiments/ranks/watchdog.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "experiments/process/progress.h"
#include "experiments/ranks/meeting.h"

namespace inkmend {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kBetweenBeats(0.2), kToDeliver(2);
// A failure that all ranks share is best told by the leader, so another's report waits this long for the leader's own.
constexpr double kSecondsForLeader = 1;
// A longer gap between two looks means that this process was suspended, and the others most likely with it.
constexpr double kMostSecondsALook = 0.5;

}  // namespace

Watchdog::Watchdog(Group& group, double timeout_seconds, End end)
    : group_(group), timeout_(timeout_seconds), end_(std::move(end)) {
  for (int peer = 0; peer < group.size(); ++peer) {
    if (group.leads() != (peer == 0)) links_.push_back({peer});
  }
  for (Link& link : links_) talkers_.emplace_back([this, &link] { converse(link); });
  watcher_ = std::jthread([this] { watch(); });
}

Watchdog::~Watchdog() = default;

void Watchdog::finish(const Ending& own) {
  {
    const std::lock_guard lock(mutex_);
    own_ = own;
  }
  changed_.notify_all();
  watcher_.join();
}

Watchdog::Beat Watchdog::own_beat() const {
  const Pulse& pulse = group_.pulse();
  Beat beat{pulse.progress, pulse.waits > 0, pulse.lockstep > 0};
  if (const std::optional<Ending>& ending = group_.leads() ? verdict_ : own_) {
    const bool is_own = own_ && own_->message == ending->message;
    const std::string text = (is_own ? name_ranks({group_.rank()}) + ": " : "") + ending->message;
    text.copy(beat.message, sizeof beat.message - 1);
    beat.status = ending->status;
    beat.over = true;
  }
  return beat;
}

// The beat that carries the verdict is the last for both sides.
void Watchdog::converse(Link& link) {
  std::unique_lock lock(mutex_);
  while (!link.closed) {
    const Beat sent = own_beat();
    Beat heard;
    bool lost = false;
    lock.unlock();
    try {
      group_.exchange(link.peer, &sent, &heard, sizeof(Beat));
    } catch (const std::exception&) {
      lost = true;
    }
    lock.lock();
    link = {link.peer, heard, 0, lost, lost || (group_.leads() ? sent : heard).over};
    if (link.closed || heard.over) changed_.notify_all();
    // The leader is always ready, so that a rank's news reaches it at once.
    if (!link.closed && !group_.leads()) {
      changed_.wait_for(lock, own_ ? kBetweenBeats / 10 : kBetweenBeats, [&] { return own_ && !sent.over; });
    }
  }
}

void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  while (!(verdict_ = judge())) {
    const Stopwatch look;
    changed_.wait_for(lock, kBetweenBeats / 2);
    count_time(std::min(look.seconds(), kMostSecondsALook));
  }
  const auto has_no_more_to_hear = [&](const Link& link) { return link.closed || link.silent_for > timeout_; };
  const bool delivered = changed_.wait_for(lock, verdict_->status == 0 ? Seconds(timeout_) : kToDeliver, [&] {
    return std::all_of(links_.begin(), links_.end(), has_no_more_to_hear);
  });
  lock.unlock();
  if (verdict_->status != 0 || !delivered) end_(*verdict_);
}

void Watchdog::count_time(double seconds) {
  int64_t progress = group_.pulse().progress;
  bool in_lockstep = group_.pulse().lockstep > 0, failure = false;
  for (Link& link : links_) {
    link.silent_for += seconds;
    progress += link.heard.progress;
    in_lockstep = in_lockstep || link.heard.in_lockstep;
    failure = failure || link.heard.status != 0;
  }
  const bool stalled = std::exchange(progress_, progress) == progress && in_lockstep;
  stalled_for_ = stalled ? stalled_for_ + seconds : 0;
  if (failure) since_failure_ += seconds;
}

std::optional<Ending> Watchdog::judge() const {
  for (const Link& link : links_) {
    if (link.lost) return Ending{kFailure, fmt::format("rank {} has died, or its network has", link.peer)};
    if (link.silent_for <= timeout_) continue;
    return Ending{kFailure,
                  fmt::format("rank {} has not answered for {} (--timeout)", link.peer, format_duration(timeout_))};
  }
  if (group_.leads()) return judge_as_leader();
  const Beat& leaders = links_[0].heard;
  if (leaders.over) return Ending{leaders.status, leaders.message};
  return {};
}

std::optional<Ending> Watchdog::judge_as_leader() const {
  if (own_ && own_->status != 0) return own_;
  bool all_over = own_.has_value();
  std::vector<int> awaited;
  if (group_.pulse().waits == 0) awaited.push_back(0);
  for (const Link& link : links_) {
    const Beat& beat = link.heard;
    if (beat.status != 0 && since_failure_ > kSecondsForLeader) return Ending{beat.status, beat.message};
    all_over = all_over && beat.over && beat.status == 0;
    if (!beat.waiting) awaited.push_back(link.peer);
  }
  if (all_over) return Ending{};
  // A rank that has fallen silent stalls the others too, and is to be named as such.
  if (stalled_for_ <= timeout_ + 1) return {};
  const std::string how_long = format_duration(timeout_) + " (--timeout)";
  if (!awaited.empty()) return Ending{kFailure, fmt::format("{} hung for {}", name_ranks(awaited), how_long)};
  return Ending{kFailure, fmt::format("all ranks have waited for {}, so a GPU or the network between them has hung; "
                                      "NCCL_DEBUG=INFO says more",
                                      how_long)};
}

}  // namespace inkmend
