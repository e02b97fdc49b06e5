#include "tests/experiments/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "data/drawing/drawn_pages.h"
#include "data/pages/page_writer.h"
#include "experiments/files/stored_file.h"

namespace inkmend {
namespace {

std::vector<char*> pointers_to(Arguments& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Process::Process(const Arguments& arguments, const Arguments& environment) {
  Arguments line = Arguments{INKMEND_PROGRAM} + arguments, variables = environment;
  for (char** inherited = environ; *inherited; ++inherited) variables.emplace_back(*inherited);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error =
      posix_spawn(&id_, INKMEND_PROGRAM, &streams, nullptr, pointers_to(line).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), INKMEND_PROGRAM);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::wait_until(const std::function<bool()>& condition) const {
  for (siginfo_t ended{}; ended.si_pid == 0 && !condition(); usleep(2000)) {
    waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
}

std::string Process::err() const { return content_of(streams_ / "err"); }

Outcome Process::finish(int signal) {
  if (signal != 0) kill(id_, signal);
  int status = 0;
  rusage usage{};
  wait4(std::exchange(id_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), content_of(streams_ / "out"), err(),
          int64_t{usage.ru_maxrss} * 1024};
}

Outcome run(const Arguments& arguments) { return Process(arguments).finish(); }

Outcome run_ok(const Arguments& arguments) {
  Outcome outcome = run(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome;
}

std::string refusal(const Arguments& arguments) {
  const Outcome outcome = run(arguments);
  REQUIRE_MESSAGE(outcome.status > 0, outcome.err);
  return outcome.err;
}

fs::path shipped_config(const std::string& name) { return fs::path(INKMEND_CONFIGS) / name; }

Arguments tiny_training(const fs::path& out) {
  return {"train",
          shipped_config("demo.yaml"),
          "--out",
          out,
          "model.width=8",
          "model.depth=2",
          "data.count=6",
          "data.width=96",
          "data.height=64",
          "train.epochs=3",
          "train.steps_per_epoch=50",
          "train.batch=4",
          "train.patch=32",
          "train.lr=2e-2",
          "train.val_batches=2"};
}

const fs::path& finished_run() {
  static const ScratchFolder folder;
  if (!fs::exists(folder / "results.json")) run_ok(tiny_training(folder.path()));
  return folder.path();
}

void write_pairs(const fs::path& root, int channels) {
  const PairSet pages = draw_pair_set({.count = 10, .width = 90, .height = 70, .channels = channels});
  for (const auto& [split, pairs] : {std::pair{"train", pages.train}, std::pair{"test", pages.test}}) {
    for (const PagePair& pair : pairs) {
      write_png(root / split / "degraded" / (pair.name + ".png"), pair.degraded);
      const cv::Mat clean = channels == 1 ? pair.clean : pair.clean - cv::Scalar(0, 10, 40);  // cream paper
      write_png(root / split / "clean" / (pair.name + ".png"), clean);
    }
  }
}

std::string content_of(const fs::path& file) { return read_text_file(file, size_t{1} << 30); }

int count_of(const std::string& text, const std::string& part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::string json_at(const std::string& json, const std::string& pointer) {
  return nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer)).dump();
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

void check_mentions(const std::string& text, const Arguments& parts) {
  for (const std::string& part : parts) CHECK_MESSAGE(count_of(text, part) > 0, "no \"", part, "\" in: ", text);
}

}  // namespace inkmend
