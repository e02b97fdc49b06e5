// A kill or a full disk in each call that writes. INKMEND_FAULTS says how many of them each test tries at most.
#include <algorithm>
#include <csignal>
#include <random>

#include "tests/experiments/faults/jobs.h"
#include "tests/experiments/faults/trial.h"
#include "tests/experiments/faults/write_faults.h"

namespace inkmend {
namespace {

struct Fault {
  std::string kind;  // as WRITE_FAULT takes it
  size_t call;       // from 1
  int repeats = 0;   // how many like it come before it
};

class Striker {
 public:
  Arguments environment(const Fault& fault = {}) const {
    fs::remove(log_);
    return {"LD_PRELOAD=" INKMEND_WRITE_FAULTS, "WRITE_FAULT_LOG=" + log_.string(), "WRITE_FAULT=" + fault.kind,
            "WRITE_FAULT_AT=" + std::to_string(fault.call)};
  }

  // Of the last start, each as its name and its file.
  Arguments calls() const {
    Arguments calls;
    const std::string records = content_of(log_);
    for (size_t at = 0; at < records.size(); at += kCallRecordBytes) {
      const std::string record = records.substr(at, kCallRecordBytes);
      calls.push_back(record.substr(0, record.find_last_not_of(' ') + 1));
    }
    return calls;
  }

 private:
  ScratchFolder folder_;
  fs::path log_ = folder_ / "log";
};

// In a seeded order that goes round the files, and gives each every kind of fault before it repeats one.
std::vector<Fault> faults_in(const Arguments& calls) {
  std::vector<Fault> faults;
  for (size_t i = 0; i < calls.size(); ++i) {
    for (const char* kind : {"kill", "full", "once"}) faults.push_back({kind, i + 1});
  }
  std::shuffle(faults.begin(), faults.end(), std::mt19937(1));
  for (const bool by_kind : {true, false}) {
    std::map<std::string, int> seen;
    for (Fault& fault : faults) {
      const std::string& call = calls[fault.call - 1];
      fault.repeats = seen[(by_kind ? fault.kind : "") + call.substr(call.find(' '))]++;
    }
    std::stable_sort(faults.begin(), faults.end(),
                     [](const Fault& a, const Fault& b) { return a.repeats < b.repeats; });
  }
  return faults;
}

void check_message(const Outcome& outcome, const Fault& fault, const fs::path& root) {
  if (fault.kind == "kill") {
    // If it hit a rank or a study's run, the command says so.
    if (outcome.status != -SIGKILL) check_mentions(outcome.err, {"signal 9"});
    return;
  }
  CHECK_MESSAGE(outcome.status == 1, outcome.err);
  REQUIRE_MESSAGE(count_of("\n" + outcome.err, "\ninkmend: ") == 1, outcome.err);
  const std::string message = outcome.err.substr(("\n" + outcome.err).find("\ninkmend: "));
  check_mentions(message, {root, "space"});
}

void strike_each_write(const Job& job, const Job& earlier = {}) {
  const Striker striker;
  Trial trial(job, earlier, striker.environment());
  std::vector<Fault> faults = faults_in(striker.calls());
  const size_t possible = faults.size();
  REQUIRE(possible > 0);
  faults.resize(std::min<size_t>(possible, count_from("INKMEND_FAULTS", 2)));
  std::map<std::string, int> struck;
  for (const Fault& fault : faults) {
    const Outcome outcome = trial.start(striker.environment(fault)).finish();
    const Arguments calls = striker.calls();
    const bool is_reached = fault.call <= calls.size();  // how often a run logs depends on its pace
    const std::string call = is_reached ? calls[fault.call - 1] : "none";
    INFO(fault.kind, " at call ", fault.call, ": ", call);
    struck[fault.kind] += is_reached ? 1 : 0;
    if (outcome.status == 0) {  // as when only the syncing of a folder failed
      CHECK((!is_reached || fault.kind != "kill"));
      trial.check_finished(outcome);
      continue;
    }
    check_message(outcome, fault, trial.root());
    trial.check_interrupted(outcome);
    trial.check_finished(trial.start().finish());
  }
  MESSAGE(struck["kill"], " kills and ", struck["full"] + struck["once"], " full disks, of ", possible, " faults");
}

TEST_CASE("write faults: synth of manuscripts") { strike_each_write(manuscript_synthesis); }
TEST_CASE("write faults: synth of forms") { strike_each_write(form_synthesis); }
TEST_CASE("write faults: train") { strike_each_write(manuscript_training); }
TEST_CASE("write faults: train on two ranks") { strike_each_write(training_on_two_ranks); }
TEST_CASE("write faults: scoring again by a command") {
  strike_each_write(training_with_a_command, manuscript_training);
}
TEST_CASE("write faults: study") { strike_each_write(tiny_study); }
TEST_CASE("write faults: Slurm scripts, and taking over a checkpoint") {
  strike_each_write(slurm_study_with_a_command, tiny_study);
}
TEST_CASE("write faults: restore with all extras") { strike_each_write(form_restoration); }
TEST_CASE("write faults: align") { strike_each_write(form_alignment); }

}  // namespace
}  // namespace inkmend
