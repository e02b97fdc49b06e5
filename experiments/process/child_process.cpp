#include "experiments/process/child_process.h"

#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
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

struct Launch {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::array<int, 3> streams;  // input, output and errors; -1 is /dev/null
  pid_t group = 0;             // 0 is a new one
  bool blocks_signals = false;
  std::filesystem::path folder{};
};

// Returns 0 or an errno. Not by fork, whose time grows with the memory that the dataset takes.
int spawn(const Launch& launch, pid_t& id) {
  std::vector<char*> arguments(launch.arguments.size() + 1);
  std::transform(launch.arguments.begin(), launch.arguments.end(), arguments.begin(),
                 [](const std::string& argument) { return const_cast<char*>(argument.c_str()); });
  g_auto(GStrv) environment = g_get_environ();
  for (const auto& [name, value] : launch.environment) {
    environment = g_environ_setenv(environment, name.c_str(), value.c_str(), true);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDERR_FILENO, STDOUT_FILENO, STDIN_FILENO}) {
    if (launch.streams[stream] < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, launch.streams[stream], stream);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setpgroup(&attributes, launch.group);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, launch.blocks_signals ? &all : &none);

  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the status would be lost
  const int error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

std::string ProcessEnd::describe() const {
  return signal ? fmt::format("was ended by signal {} ({})", signal, g_strsignal(signal))
                : fmt::format("exited with status {}", status);
}

Keeper::Keeper(const std::string& script, const std::map<std::string, std::string>& environment) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
  const int error = spawn({.arguments = {"/bin/sh", "-c", "trap '' HUP INT QUIT TERM USR1 USR2; read line; " + script},
                           .environment = environment,
                           .streams = {ends[0], -1, -1},
                           .blocks_signals = true},
                          id_);
  close(ends[0]);
  lifeline_ = ends[1];
  if (error == 0) return;
  close(lifeline_);
  fail("cannot start /bin/sh: {}", std::strerror(error));
}

Keeper::~Keeper() {
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  close(lifeline_);
}

ChildProcess::ChildProcess(const Invocation& invocation) {
  const std::string& program = invocation.arguments.at(0);
  const File output = open_to_append(invocation.output);
  const File errors = open_to_append(invocation.errors.empty() ? invocation.output : invocation.errors);
  Launch launch{.arguments = invocation.arguments,
                .environment = invocation.environment,
                .streams = {-1, fileno(output.get()), fileno(errors.get())},
                .group = keeper_.group(),
                .folder = invocation.folder};
  int error = spawn(launch, id_);
  if (error == ENOEXEC) {  // a script without #!, which a shell would run
    launch.arguments.insert(launch.arguments.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
    error = spawn(launch, id_);
  }
  if (error != 0) fail("cannot start {}: {}", program, std::strerror(error));
}

ChildProcess::~ChildProcess() {
  send(SIGKILL);
  wait();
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
