// How a command ends, in a form that can pass between processes.
#pragma once
#include <exception>
#include <string>

namespace inkmend {

inline constexpr int kFailure = 1, kSignalBase = 128;

struct Ending {
  int status = 0;  // for exit()
  std::string message{};
};

Ending ending_of(const std::exception_ptr& error);

// Throws if what the command has printed is lost.
void flush_output();

// The reverse of ending_of. Returns only from a success.
void throw_unless_success(const Ending& ending);

}  // namespace inkmend
