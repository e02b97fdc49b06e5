// Real processes as ranks: those that --gpus starts, and those of a cluster, started here with torchrun's variables.
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "bench/compare.h"
#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"
#include "experiments/files/file_lock.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/meeting.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

const Arguments kOnCpu{"--device", "cpu", "--precision", "fp32"};

Arguments on(int ranks) { return kOnCpu + Arguments{"--gpus", std::to_string(ranks)}; }

Arguments short_training(const fs::path& out) {
  return tiny_training(out) + Arguments{"train.steps_per_epoch=3", "train.batch=6", "train.lr=1e-3"};
}

Arguments endless_training(const fs::path& out) {
  return short_training(out) + Arguments{"train.epochs=100000", "--checkpoint-every", "0"};
}

Arguments seat(int rank, int ranks) { return {"RANK=" + std::to_string(rank), "WORLD_SIZE=" + std::to_string(ranks)}; }

std::deque<Process> cluster(int ranks, const Arguments& arguments) {
  std::deque<Process> processes;
  for (int rank = 0; rank < ranks; ++rank) processes.emplace_back(arguments + kOnCpu, seat(rank, ranks));
  return processes;
}

int64_t saved_step(const fs::path& out) {
  return fs::exists(out / "checkpoint.h5") ? read_checkpoint(out / "checkpoint.h5").state.step : 0;
}

void await_checkpoint(const Process& process, const fs::path& out) {
  const int64_t before = saved_step(out);
  process.wait_until([&] { return usleep(20000), saved_step(out) > before; });
  REQUIRE_MESSAGE(saved_step(out) > before, process.err());
}

Arguments words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Arguments status_of(const std::string& id) {
  std::string line;
  std::getline(std::ifstream("/proc/" + id + "/stat"), line);
  return words_of(line);
}

bool is_running(pid_t id) {
  const Arguments status = status_of(std::to_string(id));
  return !status.empty() && status[2] != "Z";
}

// In the order in which it started them, even if the ids have wrapped around.
std::vector<pid_t> ranks_of(const Process& launcher) {
  std::map<unsigned, pid_t> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const Arguments status = status_of(entry.path().filename());
    if (status.size() < 4 || status[3] != std::to_string(launcher.id()) || status[1] != "(inkmend)") continue;
    children[std::stoi(status[0]) - launcher.id()] = std::stoi(status[0]);
  }
  std::vector<pid_t> ranks;
  for (const auto& child : children) ranks.push_back(child.second);
  return ranks;
}

// As /proc gives them, in hexadecimal.
std::set<std::string> local_addresses_of(pid_t id) {
  const fs::path process = "/proc/" + std::to_string(id);
  std::set<std::string> descriptors, addresses;
  std::error_code closed;
  for (const auto& entry : fs::directory_iterator(process / "fd")) descriptors.insert(fs::read_symlink(entry, closed));
  for (const char* protocol : {"tcp", "tcp6"}) {
    std::ifstream table(process / "net" / protocol);
    for (std::string line; std::getline(table, line);) {
      const Arguments row = words_of(line);
      if (descriptors.contains("socket:[" + row.at(9) + "]")) addresses.insert(row[1].substr(0, row[1].find(':')));
    }
  }
  return addresses;
}

void check_resumes(const fs::path& out, int ranks) {
  const std::string step = std::to_string(saved_step(out));
  Process process(endless_training(out) + on(ranks));
  await_checkpoint(process, out);
  check_mentions(process.finish(SIGTERM).err, {"Resuming after step " + step + " of"});
}

std::set<fs::path> files_in(const fs::path& folder) {
  std::set<fs::path> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (count_of(entry.path(), "tfevents") == 0) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

int64_t meetings_in(const fs::path& folder) {
  return std::count_if(fs::directory_iterator(folder), {}, [](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(kMeetingName);
  });
}

TEST_CASE("ranks: two and three give the run of one, and speak and write once") {
  const ScratchFolder folder;
  const auto train = [&](int ranks) {
    return run_ok(short_training(folder / std::to_string(ranks)) + Arguments{"data.count=25"} + on(ranks));
  };
  train(1);
  const History expected = read_checkpoint(folder / "1/checkpoint.h5").history;
  const std::string expected_results = content_of(folder / "1/results.json");
  REQUIRE(json_at(expected_results, "/test/input/pages") == "5");
  for (const int ranks : {2, 3}) {
    const fs::path out = folder / std::to_string(ranks);
    const Outcome outcome = train(ranks);
    CHECK(count_of(outcome.err, std::to_string(ranks) + " ranks") == 1);
    CHECK(count_of(outcome.err, "epoch 1/") == 1);
    CHECK(count_of(outcome.out, "Scored on 5 test pages") == 1);
    CHECK((files_in(out) == files_in(folder / "1")));

    const History history = read_checkpoint(out / "checkpoint.h5").history;
    CHECK(relative_error(history.loss, expected.loss) <= 1e-5);
    CHECK(history.val_loss.back() == doctest::Approx(expected.val_loss.back()).epsilon(1e-5));
    const std::string results = content_of(out / "results.json");
    CHECK(json_at(results, "/test/input") == json_at(expected_results, "/test/input"));
    for (const std::string page : {"0", "1", "2", "3", "4"}) {
      const std::string psnr = "/test/restored/per_page/" + page + "/psnr";
      CHECK(std::stod(json_at(results, psnr)) ==
            doctest::Approx(std::stod(json_at(expected_results, psnr))).epsilon(1e-4));
    }
  }
  check_mentions(train(2).err, {"already finished"});
}

TEST_CASE("ranks: restore writes the pages that one rank writes, and lists every failure") {
  const ScratchFolder folder;
  write_pairs(folder / "pairs");
  const fs::path scans = folder / "pairs/train/degraded", cut = scans / "zz-cut.png";
  write_file(cut, content_of(fs::directory_iterator(scans)->path()).substr(0, 200));
  const Arguments restore{"restore", scans, "--model", finished_run(), "--out", folder / "out"};
  const Outcome alone = run(restore + on(1));
  fs::rename(folder / "out", folder / "expected");
  const Outcome shared = run(restore + on(3));
  CHECK(shared.status == 1);
  CHECK(shared.out == alone.out);
  CHECK(shared.err.substr(shared.err.find("inkmend: ")) == alone.err.substr(alone.err.find("inkmend: ")));
  check_mentions(shared.err, {cut});
  REQUIRE(files_in(folder / "out").size() > 3);
  for (const fs::path& name : files_in(folder / "expected")) {
    CHECK((content_of(folder / "out" / name) == content_of(folder / "expected" / name)));
  }
}

TEST_CASE("ranks: what cannot work is refused before anything is written") {
  const ScratchFolder folder;
  const Arguments training = short_training(folder / "run");
  check_mentions(refusal(training + on(4)), {"train.batch is 6", "4 ranks", "train.batch=8"});
  check_mentions(refusal(training + on(0)), {"--gpus is 0"});
  check_mentions(refusal(training + on(2) + Arguments{"--timeout", "0"}), {"--timeout is 0"});
  check_mentions(Process(training + on(3), seat(0, 2)).finish().err, {"--gpus is 3", "2 ranks", "unset WORLD_SIZE"});
  check_mentions(Process(training, seat(2, 2)).finish().err, {"RANK is \"2\""});
  check_mentions(Process(training + on(2), {"TMPDIR=/proc/none"}).finish().err, {"/proc/none", "set TMPDIR"});
  for (const char* gpus : {"1", "2"}) {
    const Outcome outcome = Process(training + Arguments{"--gpus", gpus}, {"CUDA_VISIBLE_DEVICES="}).finish();
    check_mentions(outcome.err, {"no GPU can be used", "--device cpu"});
  }
  CHECK(!fs::exists(folder / "run"));

  Process leader(training + kOnCpu, seat(0, 2)), other(training + kOnCpu + Arguments{"seed=7"}, seat(1, 2));
  for (const Outcome& outcome : {leader.finish(), other.finish()}) {
    CHECK(outcome.status == 1);
    check_mentions(outcome.err, {"rank 1: its config differs", "seed"});
  }
  CHECK(fs::is_empty(folder / "run"));
}

TEST_CASE("ranks: one that never comes is named, and what the others left does no harm") {
  const ScratchFolder folder;
  const Arguments training = short_training(folder.path());
  Process patient(training + Arguments{"--timeout", "4"}, seat(0, 3));
  Process hasty(training + Arguments{"--timeout", "3"}, seat(1, 3));
  for (const Outcome& outcome : {hasty.finish(), patient.finish()}) {
    CHECK(outcome.status == 1);
    check_mentions(outcome.err, {"inkmend: rank 2 of 3 did not come", "unset WORLD_SIZE"});
  }
  CHECK(count_of(patient.err(), "Waiting for ") == 1);
  CHECK(meetings_in(folder.path()) == 0);

  Process killed(training, seat(1, 2));
  killed.wait_until([&] { return meetings_in(folder.path()) == 1; });
  killed.finish(SIGKILL);
  for (Process& rank : cluster(2, training)) CHECK(rank.finish().status == 0);
  CHECK(fs::exists(folder / "results.json"));
  CHECK(meetings_in(folder.path()) == 0);
}

TEST_CASE("ranks: those of two jobs that start together on one --out keep apart") {
  const ScratchFolder folder;
  const Arguments training = endless_training(folder.path()) + kOnCpu;
  const auto task = [](const std::string& job, const std::string& rank) {
    return Arguments{"SLURM_JOB_ID=" + job, "SLURM_STEP_ID=0", "SLURM_PROCID=" + rank, "SLURM_STEP_NUM_TASKS=2"};
  };
  Process first_leader(training, task("7", "0")), second_other(training, task("8", "1"));
  first_leader.wait_until([&] { return meetings_in(folder.path()) == 2 || saved_step(folder.path()) > 0; });
  REQUIRE(meetings_in(folder.path()) == 2);
  Process first_other(training, task("7", "1"));
  await_checkpoint(first_leader, folder.path());
  for (const Outcome& outcome : {Process(training, task("8", "0")).finish(), second_other.finish()}) {
    check_mentions(outcome.err, {"in use by another inkmend"});
  }
  CHECK(first_leader.finish(SIGTERM).status == 128 + SIGTERM);
  CHECK(first_other.finish().status == 128 + SIGTERM);
}

TEST_CASE("ranks: a command in a Slurm script, or under srun -n1, runs alone") {
  const ScratchFolder folder;
  const Arguments job{"SLURM_PROCID=0", "SLURM_NTASKS=8"};
  CHECK(Process(short_training(folder / "script"), job).finish().status == 0);
  CHECK(Process(short_training(folder / "srun") + on(2), job + Arguments{"SLURM_STEP_NUM_TASKS=1"}).finish().status ==
        0);
}

TEST_CASE("ranks: the others outwait the timeout while the leader makes the dataset") {
  const ScratchFolder folder;
  write_file(folder / "tiny.yaml", R"(
model: {width: 8, depth: 1}
data: {kind: manuscript, count: 3}
ocr: {language: none}
train: {epochs: 1, steps_per_epoch: 2, batch: 2, patch: 32, val_batches: 1})");
  std::optional<FileLock> slow_maker(folder / "run/.dataset.h5.lock");
  slow_maker->lock();
  Process process(Arguments{"train", folder / "tiny.yaml", "--out", folder / "run", "--timeout", "4"} + on(2));
  process.wait_until([&] { return fs::exists(folder / "run/.lock"); });
  sleep(6);
  slow_maker.reset();
  const Outcome outcome = process.finish();
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(count_of(outcome.err, "Making ") == 1);
}

TEST_CASE("ranks: under --gpus, a killed or frozen one is named, and leaves no process but a checkpoint") {
  const ScratchFolder folder;
  for (const auto& [rank, signal] : {std::pair{1, SIGKILL}, {0, SIGKILL}, {0, SIGSTOP}}) {
    Process launcher(endless_training(folder.path()) + on(3) + Arguments{"--timeout", "4"});
    await_checkpoint(launcher, folder.path());
    const std::vector<pid_t> ranks = ranks_of(launcher);
    REQUIRE(ranks.size() == 3);
    CHECK((local_addresses_of(ranks[1]) == std::set<std::string>{"0100007F"}));
    kill(ranks[rank], signal);
    const Outcome outcome = launcher.finish();
    CHECK(outcome.status == 1);
    check_mentions(outcome.err, {name_ranks({rank}) + (signal == SIGKILL ? " has died" : " has not answered for 4 s")});
    CHECK(std::none_of(ranks.begin(), ranks.end(), is_running));
  }
  check_resumes(folder.path(), 1);
}

TEST_CASE("ranks: in a cluster, each survivor names the one that was killed or frozen") {
  const ScratchFolder folder;
  for (const auto& [lost, signal] : {std::pair{1, SIGKILL}, {0, SIGKILL}, {2, SIGSTOP}}) {
    std::deque<Process> ranks = cluster(3, endless_training(folder.path()) + Arguments{"--timeout", "5"});
    await_checkpoint(ranks[0], folder.path());
    kill(ranks[lost].id(), signal);
    for (int rank = 0; rank < 3; ++rank) {
      if (rank == lost) continue;
      const Outcome outcome = ranks[rank].finish();
      CHECK(outcome.status == 1);
      check_mentions(outcome.err, {name_ranks({lost}) + (signal == SIGKILL ? " has died" : " has not answered")});
    }
  }
  check_resumes(folder.path(), 2);
}

TEST_CASE("ranks: a signal to the launcher or to any rank saves the last step") {
  const ScratchFolder folder;
  for (const auto& [to_rank, signal] : {std::pair{false, SIGTERM}, {false, SIGINT}, {true, SIGTERM}}) {
    const int64_t before = saved_step(folder.path());
    Process launcher(short_training(folder.path()) + on(2) +
                     Arguments{"train.epochs=100000", "--checkpoint-every", "1e9"});
    launcher.wait_until([&] { return count_of(launcher.err(), "epoch ") > 0; });
    kill(to_rank ? ranks_of(launcher).at(1) : launcher.id(), signal);
    const Outcome outcome = launcher.finish();
    CHECK(outcome.status == 128 + signal);
    CHECK(saved_step(folder.path()) > before);
    CHECK(count_of(outcome.err, "stopped after step " + std::to_string(saved_step(folder.path())) + ";") == 1);
  }
}

TEST_CASE("ranks: they die with their launcher") {
  const ScratchFolder folder;
  Process launcher(endless_training(folder.path()) + on(2));
  await_checkpoint(launcher, folder.path());
  const std::vector<pid_t> ranks = ranks_of(launcher);
  REQUIRE(ranks.size() == 2);
  launcher.finish(SIGKILL);
  const auto any_left = [&] { return std::any_of(ranks.begin(), ranks.end(), is_running); };
  for (const Stopwatch waited; any_left() && waited.seconds() < 30;) usleep(10000);
  CHECK(!any_left());
}

TEST_CASE("ranks: a launcher that is killed while they meet leaves no folder") {
  const ScratchFolder folder, temporary;
  Process launcher(endless_training(folder.path()) + on(2), {"TMPDIR=" + temporary.path().string()});
  launcher.wait_until([&] { return !ranks_of(launcher).empty(); });
  launcher.finish(SIGKILL);
  for (const Stopwatch waited; !fs::is_empty(temporary.path()) && waited.seconds() < 30;) usleep(10000);
  CHECK(fs::is_empty(temporary.path()));
}

TEST_CASE("ranks: bench has a checked row for each number of ranks, and for their all-reduces") {
  const std::string json =
      run_ok(Arguments{"bench", "step/hybrid", "--batch", "1", "--patch", "16", "--ms", "0", "--json"} + on(2)).out;
  const Arguments rows{"1", "2", "2/all_reduce"};
  for (size_t i = 0; i < rows.size(); ++i) {
    CHECK(json_at(json, "/rows/" + std::to_string(i) + "/name") == "\"step/hybrid/1x16x16/ranks=" + rows[i] + "\"");
  }
  CHECK(count_of(json, "one rank") == 2);
  CHECK(count_of(json, "speedup") == 1);
}

TEST_CASE("ranks: a reader that has gone is not taken for a full disk") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const std::string script = R"(exec 3<>"$0" >"$0" 3<&- 2>/dev/null; exec "$@")";
  std::string command = fmt::format("sh -c '{}' '{}' '{}'", script, (folder / "pipe").string(), INKMEND_PROGRAM);
  for (const std::string& word : short_training(folder / "run") + on(2)) command += " '" + word + "'";
  const int status = std::system(command.c_str());
  CHECK(WEXITSTATUS(status) == 128 + SIGPIPE);
}

TEST_CASE("ranks: a loss that is not finite is reported once") {
  const ScratchFolder folder;
  const std::string error = refusal(short_training(folder.path()) + Arguments{"train.lr=1e38"} + on(2));
  CHECK_MESSAGE(count_of(error, "not finite at step 2") == 1, error);
}

}  // namespace
}  // namespace inkmend
