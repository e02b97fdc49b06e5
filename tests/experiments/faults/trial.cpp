#include "tests/experiments/faults/trial.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "experiments/process/progress.h"

namespace inkmend {
namespace {

constexpr double kSecondsToEnd = 20;

bool is_hidden(const std::string& path) { return count_of(path, "/.") > 0 || path.starts_with("tmp/"); }
bool is_checkpoint(const std::string& path) { return path.ends_with("/checkpoint.h5"); }
// Each start writes these anew from the checkpoint, and they grow from there.
bool is_log(const std::string& path) { return path.ends_with("/metrics.csv") || count_of(path, "tfevents") > 0; }

bool holds(const Snapshot& snapshot, const std::string& path, const std::string& content) {
  return snapshot.contains(path) && snapshot.at(path) == content;
}

bool is_in_a_split(const std::string& path) {
  return path.starts_with("out/train/") || path.starts_with("out/val/") || path.starts_with("out/test/");
}

}  // namespace

int count_from(const char* variable, int usual) {
  const char* text = std::getenv(variable);
  return text ? std::stoi(text) : usual;
}

Orphanage::Orphanage() { REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0); }

Orphanage::~Orphanage() {
  std::ifstream left("/proc/self/task/" + std::to_string(getpid()) + "/children");
  for (pid_t id = 0; left >> id; waitpid(id, nullptr, 0)) kill(id, SIGKILL);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void Orphanage::require_empty() const {
  for (const Stopwatch waited; waitpid(-1, nullptr, WNOHANG) >= 0; usleep(1000)) {
    if (waited.seconds() > kSecondsToEnd) FAIL("a process has outlived the command");
  }
}

Trial::Trial(const Job& job, const Job& earlier, const Arguments& environment) : command_(job(root_ / "out")) {
  fs::create_directories(root_ / "tmp");
  if (earlier) REQUIRE(Process(earlier(root_ / "out"), {"OMP_NUM_THREADS=1"}).finish().status == 0);
  fs::copy(root_, scratch_ / "first", fs::copy_options::recursive);
  first_ = snapshot_of(root_);
  const Stopwatch stopwatch;
  const Outcome outcome = start(environment).finish();
  seconds_ = stopwatch.seconds();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  expected_ = snapshot_of(root_);
  begin_afresh();
}

Process Trial::start(const Arguments& environment) const {
  return Process(command_, environment + Arguments{"TMPDIR=" + (root_ / "tmp").string(), "OMP_NUM_THREADS=1",
                                                   "WRITE_FAULT_FOLDER=" + root_.string()});
}

void Trial::check_interrupted(const Outcome& outcome) {
  orphans_.require_empty();
  const Snapshot now = snapshot_of(root_);
  check_whole(now, count_of(outcome.err, "FAILED") > 0);
  check_nothing_lost(now);
}

void Trial::check_finished(const Outcome& outcome) {
  orphans_.require_empty();
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  const Snapshot now = snapshot_of(root_);
  CHECK(differences_between(now, expected_) == "");
  check_nothing_lost(now);
  begin_afresh();
}

void Trial::begin_afresh() {
  fs::remove_all(root_);
  fs::copy(scratch_ / "first", root_, fs::copy_options::recursive);
  last_ = first_;
  made_at_.clear();
}

// A checkpoint is whole if the snapshot could read it.
void Trial::check_whole(const Snapshot& now, bool reports_a_failed_run) const {
  std::string broken;
  for (const auto& [path, content] : now) {
    if (is_hidden(path) || is_checkpoint(path) || holds(expected_, path, content) || holds(first_, path, content))
      continue;
    if (is_log(path) && expected_.at(path).starts_with(content)) continue;
    if (reports_a_failed_run && !path.starts_with("out/runs/") && !path.starts_with("out/data/")) continue;
    broken += path + "\n";
  }
  // These folders are taken for whole as soon as they are there.
  for (const auto& entry : expected_) {
    const std::string& path = entry.first;
    const size_t kept = path.find("/restored/");
    const std::string sign = is_in_a_split(path) ? "out/train/"
                             : kept != path.npos ? path.substr(0, kept) + "/restored/"
                                                 : "";
    if (now.contains(sign) && !now.contains(path)) broken += path + " is missing\n";
  }
  CHECK(broken == "");
}

void Trial::check_nothing_lost(const Snapshot& now) {
  std::string lost;
  for (const auto& [path, content] : last_) {
    const bool was_finished = holds(expected_, path, content) && !is_hidden(path) && !is_log(path);
    if (was_finished && !holds(now, path, content)) lost += path + "\n";
    // Its snapshot starts with its step.
    if (is_checkpoint(path) && std::stoi(now.at(path)) < std::stoi(content)) lost += path + " went back\n";
  }
  for (const auto& [path, content] : now) {
    if (!holds(expected_, path, content) || !(path.ends_with(".h5") || path.ends_with("/results.json"))) continue;
    const fs::file_time_type time = fs::last_write_time(root_ / path);
    if (made_at_.try_emplace(path, time).first->second != time) lost += path + " was made again\n";
  }
  CHECK(lost == "");
  last_ = now;
}

}  // namespace inkmend
