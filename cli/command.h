// Commands describe their arguments as data, so that only main.cpp has to compile the parser.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace inkmend {

struct Argument {
  using Target = std::variant<bool*, int*, double*, std::optional<int>*, std::string*, std::vector<std::string>*>;

  std::string name;  // "--out" is an option and "CONFIG" a positional
  Target target;     // whose initial value is the default
  std::string help;
  std::string placeholder{};  // for an option's value in the help, as in "DIR"
  bool required = false;
  std::vector<std::string> choices{};
};

struct Usage {
  std::string name, summary, example;
  std::vector<Argument> arguments;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual Usage usage() = 0;
  // Throws on failure.
  virtual void run() = 0;
};

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> restore_command();
std::unique_ptr<Command> align_command();
std::unique_ptr<Command> eval_command();
std::unique_ptr<Command> synth_command();
std::unique_ptr<Command> study_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> doctor_command();

}  // namespace inkmend
