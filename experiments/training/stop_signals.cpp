#include "experiments/training/stop_signals.h"

#include <atomic>

namespace inkmend {
namespace {

std::atomic<int> received_signal = 0;

void note_signal(int signal, unsigned flags, struct sigaction& old) {
  struct sigaction action {};
  action.sa_handler = [](int number) { received_signal = number; };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(signal, &action, &old);
}

}  // namespace

StopSignals::StopSignals() {
  received_signal = 0;
  note_signal(SIGINT, SA_RESETHAND, old_interrupt_);
  note_signal(SIGTERM, 0, old_terminate_);
}

StopSignals::~StopSignals() {
  sigaction(SIGINT, &old_interrupt_, nullptr);
  sigaction(SIGTERM, &old_terminate_, nullptr);
}

int StopSignals::received() { return received_signal; }

}  // namespace inkmend
