#include <csignal>
#include <random>

#include "data/files/atomic_file.h"
#include "experiments/process/progress.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/faults/snapshot.h"

namespace inkmend {
namespace {

size_t count_events(const fs::path& folder) {
  size_t count = 0;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (count_of(file.filename(), "tfevents") > 0) count += events_in(file).size();
  }
  return count;
}

int64_t saved_step(const fs::path& folder) {
  return fs::exists(folder / "checkpoint.h5") ? read_checkpoint(folder / "checkpoint.h5").state.step : 0;
}

void check_same_result(const fs::path& folder, const fs::path& expected) {
  Snapshot got = snapshot_of(folder), wanted = snapshot_of(expected);
  CHECK(got.erase("report.html") == wanted.erase("report.html"));  // which names its folder
  CHECK(differences_between(got, wanted) == "");
}

Arguments endless_training(const fs::path& out) { return tiny_training(out) + Arguments{"train.epochs=50000"}; }

TEST_CASE("resume: a run killed at random moments ends with the bits of one left alone") {
  const ScratchFolder folder;
  const Arguments longer{"train.epochs=30", "train.steps_per_epoch=17", "train.patience=25"};
  const Stopwatch whole;
  run_ok(tiny_training(folder / "alone") + longer);
  const double seconds = whole.seconds();
  REQUIRE(count_events(folder / "alone") == 1 + 30 * (17 + 4));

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

TEST_CASE("resume: a run that is only scored on other hardware keeps the name of where it was trained") {
  const ScratchFolder folder;
  const Arguments training = tiny_training(folder.path()) + Arguments{"--device", "cpu"};
  REQUIRE(Process(training, {"OMP_NUM_THREADS=1"}).finish().status == 0);
  fs::remove(folder / "results.json");
  CHECK(count_of(Process(training, {"OMP_NUM_THREADS=2"}).finish().err, "bits will differ") == 0);
  check_mentions(content_of(folder / "results.json"), {"1 thread"});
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
