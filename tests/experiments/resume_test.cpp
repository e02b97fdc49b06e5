#include <algorithm>
#include <csignal>
#include <cstring>
#include <random>

#include "data/files/atomic_file.h"
#include "experiments/process/progress.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

// The records of all event files, without their clock times and checksums.
Arguments events_in(const fs::path& folder) {
  Arguments events;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (count_of(file.path().filename(), "tfevents") == 0) continue;
    const std::string bytes = content_of(file.path());
    for (uint64_t at = 0, length = 0; at < bytes.size(); at += 12 + length + 4) {
      std::memcpy(&length, &bytes[at], sizeof length);
      events.push_back(bytes.substr(at + 12 + 9, length - 9));
    }
  }
  return events;
}

int64_t saved_step(const fs::path& folder) {
  return fs::exists(folder / "checkpoint.h5") ? read_checkpoint(folder / "checkpoint.h5").state.step : 0;
}

void check_same_result(const fs::path& folder, const fs::path& expected) {
  CHECK((content_of(folder / "model.safetensors") == content_of(expected / "model.safetensors")));
  CHECK(content_of(folder / "metrics.csv") == content_of(expected / "metrics.csv"));
  CHECK(json_at(content_of(folder / "results.json"), "/test") ==
        json_at(content_of(expected / "results.json"), "/test"));
  CHECK((events_in(folder) == events_in(expected)));
  CHECK(std::distance(fs::directory_iterator(folder), {}) == std::distance(fs::directory_iterator(expected), {}));
}

Arguments endless_training(const fs::path& out) { return tiny_training(out) + Arguments{"train.epochs=50000"}; }

TEST_CASE("resume: a run killed at random moments ends with the bits of one left alone") {
  const ScratchFolder folder;
  const Arguments longer{"train.epochs=30", "train.steps_per_epoch=17", "train.patience=25"};
  const Stopwatch whole;
  run_ok(tiny_training(folder / "alone") + longer);
  const double seconds = whole.seconds();
  REQUIRE(events_in(folder / "alone").size() == 1 + 30 * (17 + 4));

  const Arguments training = tiny_training(folder / "killed") + longer + Arguments{"--checkpoint-every", "0"};
  std::mt19937 random(3);
  int kills_in_mid_run = 0;
  for (int kill = 0; kill < 16 && !fs::exists(folder / "killed/results.json"); ++kill) {
    const int64_t before = saved_step(folder / "killed");
    Process process(training);
    // Every other kill waits for progress, so that they spread over the run on a machine of any speed.
    if (kill % 2 == 1) process.wait_until([&] { return saved_step(folder / "killed") > before; });
    const double delay = kill == 1 ? 0 : std::uniform_real_distribution(0.0, seconds / 8)(random);
    const Stopwatch waited;
    process.wait_until([&] { return waited.seconds() > delay; });
    const Outcome outcome = process.finish(SIGKILL);
    REQUIRE_MESSAGE(outcome.status <= 0, outcome.err);
    kills_in_mid_run += outcome.status == -SIGKILL && saved_step(folder / "killed") > 0;
  }
  CHECK(kills_in_mid_run > 0);
  run_ok(training);
  check_same_result(folder / "killed", folder / "alone");
}

TEST_CASE("resume: a kill after the last step, with files half written, costs no training") {
  const ScratchFolder folder;
  fs::copy(finished_run(), folder.path());
  for (const std::string name : {"model.safetensors", "report.html", "results.json"}) {
    write_file(folder / ("." + name + ".partial"), content_of(folder / name).substr(0, 100));
    fs::remove(folder / name);
  }
  check_mentions(run_ok(tiny_training(folder.path())).err, {"Resuming after step 150 of 150"});
  check_same_result(folder.path(), finished_run());
}

TEST_CASE("resume: a cut or foreign checkpoint is refused by name, and so is a cut run.json") {
  const ScratchFolder folder;
  const fs::path checkpoint = folder / "checkpoint.h5";
  fs::copy(finished_run(), folder.path());
  fs::remove(folder / "results.json");
  Checkpoint foreign = read_checkpoint(checkpoint);
  fs::resize_file(checkpoint, fs::file_size(checkpoint) / 2);
  check_mentions(refusal(tiny_training(folder.path())), {checkpoint, "cut short"});
  foreign.run_id = "another";
  write_checkpoint(checkpoint, foreign);
  check_mentions(refusal(tiny_training(folder.path())), {checkpoint, "another run"});
  fs::resize_file(folder / "run.json", 50);
  check_mentions(refusal(tiny_training(folder.path())), {"run.json", "cut short"});
}

TEST_CASE("resume: SIGINT and SIGTERM save the last step, and a second process is refused meanwhile") {
  const ScratchFolder folder;
  for (const int signal : {SIGINT, SIGTERM}) {
    const int64_t before = saved_step(folder.path());
    Process process(endless_training(folder.path()) + Arguments{"--checkpoint-every", "1e9"});
    process.wait_until([&] { return count_of(process.err(), "epoch ") > 0; });
    check_mentions(refusal(endless_training(folder.path())), {folder.path(), "in use"});
    const Outcome outcome = process.finish(signal);
    CHECK(outcome.status == 128 + signal);
    CHECK(saved_step(folder.path()) > before);
    check_mentions(outcome.err, {"stopped after step " + std::to_string(saved_step(folder.path())) + ";"});
    CHECK(count_of(outcome.err, "bits will differ") == 0);
  }
}

TEST_CASE("resume: another number of threads is allowed, with a warning") {
  const ScratchFolder folder;
  for (const int threads : {1, 2}) {
    Process process(endless_training(folder.path()) + Arguments{"--device", "cpu"},
                    {"OMP_NUM_THREADS=" + std::to_string(threads)});
    process.wait_until([&] { return count_of(process.err(), "epoch ") > 0; });
    CHECK(count_of(process.finish(SIGTERM).err, "bits will differ") == threads - 1);
  }
  check_mentions(json_at(content_of(folder / "run.json"), "/environments"), {"1 thread", "2 threads"});
}

}  // namespace
}  // namespace inkmend
