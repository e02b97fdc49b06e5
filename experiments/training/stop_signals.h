#pragma once
#include <csignal>
#include <stdexcept>

namespace inkmend {

// While one exists, SIGINT and SIGTERM are noted rather than fatal. A second SIGINT is fatal, for the impatient.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  // The signal's number, or 0.
  static int received();

 private:
  struct sigaction old_interrupt_ {
  }, old_terminate_{};
};

struct Interrupted : std::runtime_error {
  Interrupted(int signal_number, const std::string& message) : runtime_error(message), signal(signal_number) {}
  int signal;
};

}  // namespace inkmend
