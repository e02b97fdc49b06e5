// A command that is disturbed, and held against what it leaves when it is not.
#pragma once
#include "tests/experiments/faults/snapshot.h"

namespace inkmend {

using Job = std::function<Arguments(const fs::path& out)>;

// The value of that environment variable, for a longer search than the usual one.
int count_from(const char* variable, int usual);

// While it lives, processes whose parent dies become children of this one.
class Orphanage {
 public:
  Orphanage();
  Orphanage(const Orphanage&) = delete;
  ~Orphanage();

  // Fails the test unless all have ended, or do so soon.
  void require_empty() const;
};

class Trial {
 public:
  // Runs `job` undisturbed, in the folder that `earlier` leaves, if there is one. Then begins afresh.
  Trial(const Job& job, const Job& earlier = {}, const Arguments& environment = {});

  // It holds the command's --out and its TMPDIR.
  const fs::path& root() const { return root_; }
  double undisturbed_seconds() const { return seconds_; }

  Process start(const Arguments& environment = {}) const;

  // After a start has ended early: no process is left, each file that shows is whole, and nothing finished is lost.
  void check_interrupted(const Outcome& outcome);
  // After one has succeeded: the folder is as if undisturbed. Then begins afresh.
  void check_finished(const Outcome& outcome);

 private:
  void begin_afresh();
  void check_whole(const Snapshot& now, bool reports_a_failed_run) const;
  void check_nothing_lost(const Snapshot& now);

  Orphanage orphans_;
  ScratchFolder scratch_;
  fs::path root_ = fs::canonical(scratch_.path()) / "root";
  Arguments command_;
  double seconds_ = 0;
  Snapshot first_, expected_, last_;
  std::map<std::string, fs::file_time_type> made_at_;  // of what must not be made twice
};

}  // namespace inkmend
