#include "experiments/ranks/ending.h"

#include <cerrno>
#include <cstdio>

#include "experiments/training/stop_signals.h"

namespace inkmend {

Ending ending_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Interrupted& stop) {
    return {kSignalBase + stop.signal, stop.what()};
  } catch (const std::bad_alloc&) {
    return {kFailure, "out of memory; use a smaller batch, patch or tile, or fewer pages"};
  } catch (const std::exception& other) {
    return {kFailure, other.what()};
  }
}

void flush_output() {
  if (std::fflush(stdout) == 0) return;
  // Ranks ignore the signal, which their sockets would raise too.
  if (errno == EPIPE) throw Interrupted(SIGPIPE, "standard output was closed");
  throw std::runtime_error("standard output cannot be written; is the disk full?");
}

void throw_unless_success(const Ending& ending) {
  if (ending.status > kSignalBase) throw Interrupted(ending.status - kSignalBase, ending.message);
  if (ending.status != 0) throw std::runtime_error(ending.message);
}

}  // namespace inkmend
