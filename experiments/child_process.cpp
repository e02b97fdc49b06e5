#include "experiments/child_process.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <memory>
#include <thread>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_to_append(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "ae"), std::fclose);
  if (!file) fail("cannot write {}: {}", path.string(), std::strerror(errno));
  return file;
}

void set_blocked_signals(int (*fill)(sigset_t*)) {
  sigset_t signals;
  fill(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
}

// Leads the group, and ends it when the pipe closes. So even a SIGKILL of this process leaves no grandchild behind.
[[noreturn]] void keep_group(int lifeline) {
  set_blocked_signals(sigfillset);
  setpgid(0, 0);
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  for (char byte = 0; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;) continue;
  kill(-getpid(), SIGKILL);
  _exit(1);
}

void join_group(void* keeper) {
  if (setpgid(0, *static_cast<pid_t*>(keeper)) != 0) _exit(1);
  set_blocked_signals(sigemptyset);
}

}  // namespace

std::string ProcessEnd::describe() const {
  return signal ? fmt::format("was ended by signal {} ({})", signal, g_strsignal(signal))
                : fmt::format("exited with status {}", status);
}

ChildProcess::ChildProcess(const Invocation& invocation) {
  const std::string& program = invocation.arguments.at(0);
  const File output = open_to_append(invocation.output);
  const File errors = open_to_append(invocation.errors.empty() ? invocation.output : invocation.errors);
  std::vector<char*> arguments(invocation.arguments.size() + 1);
  std::transform(invocation.arguments.begin(), invocation.arguments.end(), arguments.begin(),
                 [](const std::string& argument) { return const_cast<char*>(argument.c_str()); });
  g_auto(GStrv) environment = g_get_environ();
  for (const auto& [name, value] : invocation.environment) {
    environment = g_environ_setenv(environment, name.c_str(), value.c_str(), true);
  }

  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the status would be lost
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot start {}: {}", program, std::strerror(errno));
  keeper_ = fork();
  if (keeper_ == 0) keep_group(ends[0]);
  const int fork_error = errno;
  close(ends[0]);
  lifeline_ = ends[1];
  if (keeper_ > 0) setpgid(keeper_, keeper_);  // it may not have run yet

  g_autoptr(GError) error = nullptr;
  if (keeper_ > 0 &&
      g_spawn_async_with_fds(invocation.folder.empty() ? nullptr : invocation.folder.c_str(), arguments.data(),
                             environment, GSpawnFlags(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD), join_group,
                             &keeper_, &id_, -1, fileno(output.get()), fileno(errors.get()), &error)) {
    return;
  }
  end_group();
  fail("cannot start {}: {}", program, error ? error->message : std::strerror(fork_error));
}

ChildProcess::~ChildProcess() {
  send(SIGKILL);
  end_group();
  wait();
}

void ChildProcess::end_group() {
  close(lifeline_);
  if (keeper_ <= 0) return;
  kill(-keeper_, SIGKILL);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
}

void ChildProcess::collect(int options) {
  if (end_) return;
  int status = 0;
  const pid_t ended = waitpid(id_, &status, options);
  if (ended > 0) {
    end_ = WIFEXITED(status) ? ProcessEnd{.status = WEXITSTATUS(status)} : ProcessEnd{.signal = WTERMSIG(status)};
  } else if (ended < 0 && errno != EINTR) {
    end_ = ProcessEnd{.status = -1};
  }
}

ProcessEnd ChildProcess::wait() {
  while (!end_) collect(0);
  return *end_;
}

std::optional<ProcessEnd> ChildProcess::wait_for(double seconds) {
  using Seconds = std::chrono::duration<double>;
  const auto deadline = std::chrono::steady_clock::now() + Seconds(seconds);
  for (collect(WNOHANG); !end_ && std::chrono::steady_clock::now() < deadline; collect(WNOHANG)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return end_;
}

void ChildProcess::send(int signal) const {
  if (!end_) kill(id_, signal);
}

}  // namespace inkmend
