// Another program, started without a shell. It never outlives this object or this process, and nor do its children.
#pragma once
#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace inkmend {

struct Invocation {
  std::vector<std::string> arguments;                // the first is the program: a path, or a name on the PATH
  std::filesystem::path output;                      // its standard output is appended here
  std::filesystem::path errors{};                    // and its standard error; by default that goes to `output` too
  std::map<std::string, std::string> environment{};  // over that of this process
  std::filesystem::path folder{};                    // where it starts; by default the current one
};

struct ProcessEnd {
  int status = 0;  // that it exited with
  int signal = 0;  // that ended it, if one did

  bool succeeded() const { return status == 0 && signal == 0; }
  std::string describe() const;  // "exited with status 3", "was ended by signal 9 (Killed)"
};

// A shell that leads a new process group, and runs `script` if this process ends, even by SIGKILL, while this object
// lives. The destructor kills the group instead.
class Keeper {
 public:
  explicit Keeper(const std::string& script, const std::map<std::string, std::string>& environment = {});
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  pid_t group() const { return id_; }

 private:
  pid_t id_ = 0;
  int lifeline_ = -1;
};

// It has a process group of its own, so Ctrl-C reaches it only through send(). Its standard input is empty.
class ChildProcess {
 public:
  explicit ChildProcess(const Invocation& invocation);  // throws if the program cannot be started
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  ProcessEnd wait();
  std::optional<ProcessEnd> wait_for(double seconds);  // empty while it still runs
  void send(int signal) const;

 private:
  void collect(int options);

  Keeper keeper_{"kill -s KILL 0"};
  pid_t id_ = 0;
  std::optional<ProcessEnd> end_;
};

}  // namespace inkmend
