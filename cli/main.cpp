#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <filesystem>

#include "cli/command.h"
#include "experiments/config/reader.h"
#include "experiments/process/environment.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/ending.h"

namespace inkmend {
namespace {

constexpr int kBadUsage = 2;

CLI::Option* add(CLI::App& app, const std::string& name, bool* flag) { return app.add_flag(name, *flag); }

CLI::Option* add(CLI::App& app, const std::string& name, std::optional<int>* value) {
  return app.add_option_function<int>(name, [value](int given) { *value = given; });
}

CLI::Option* add(CLI::App& app, const std::string& name, std::vector<std::string>* values) {
  // With extra arguments allowed, CLI11 would read the path "[a,b]" as the list of "a" and "b". Without, a positional
  // takes only as many as it expects.
  constexpr int kAny = CLI::detail::expected_max_vector_size;
  return app.add_option(name, *values)->expected(kAny, kAny)->allow_extra_args(false)->take_all();
}

template <class Value>
CLI::Option* add(CLI::App& app, const std::string& name, Value* value) {
  return app.add_option(name, *value)->capture_default_str();
}

// Shells leave the tilde of --out=~/runs alone. And "new/../mine" would pass for free until "new" has been made.
std::string as_meant(const std::string& value) {
  const std::filesystem::path path = with_home(value);
  std::filesystem::path so_far;
  std::error_code unreadable;  // which the command then reports
  for (const std::filesystem::path& part : path) {
    so_far /= part;
    if (part == ".." && !exists(so_far, unreadable) && !unreadable) return weakly_canonical(absolute(path));
  }
  return path;
}

void add_command(CLI::App& program, Command& command) {
  const Usage usage = command.usage();
  CLI::App& app = *program.add_subcommand(usage.name, usage.summary);
  app.footer("Example:\n  " + usage.example)->callback([&command] { command.run(); });
  for (const Argument& argument : usage.arguments) {
    CLI::Option* option = std::visit([&](auto* target) { return add(app, argument.name, target); }, argument.target);
    option->description(argument.help)->type_name(argument.placeholder)->required(argument.required);
    // An unset shell variable must not turn into the current folder.
    option->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
    if (std::holds_alternative<std::string*>(argument.target)) option->transform(as_meant);
    if (argument.choices.empty()) continue;
    option->check(CLI::IsMember(argument.choices).description(""));
    option->type_name(fmt::format("{}", fmt::join(argument.choices, "|")));
  }
}

int run_program(int argc, char** argv) {
  const std::array commands{train_command(), restore_command(), align_command(), eval_command(),
                            synth_command(), study_command(),   bench_command(), doctor_command()};
  CLI::App program("Trains document-restoration networks, restores pages and measures the result.", "inkmend");
  program.set_version_flag("--version", "inkmend " + inkmend_version());
  program.require_subcommand(0, 1);
  std::string examples = "Examples (inkmend COMMAND --help says more):";
  for (const auto& command : commands) {
    add_command(program, *command);
    examples += "\n  " + command->usage().example;
  }
  program.footer(examples);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    program.exit(help_or_version);
    flush_output();
    return 0;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    say(std::string("inkmend: ") + error.what() + "; see inkmend " +
        (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help");
    return kBadUsage;
  }
  if (program.get_subcommands().empty()) {
    say(program.help());
    return kBadUsage;
  }
  flush_output();
  return 0;
}

}  // namespace
}  // namespace inkmend

int main(int argc, char** argv) {
  using namespace inkmend;
  try {
    return run_program(argc, argv);
  } catch (const std::exception&) {
    const Ending ending = ending_of(std::current_exception());
    say("inkmend: " + ending.message);
    return ending.status;
  }
}
