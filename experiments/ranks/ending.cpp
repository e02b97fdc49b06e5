#include "experiments/ranks/ending.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "experiments/training/stop_signals.h"

namespace inkmend {
namespace {

// Ranks ignore SIGPIPE, which their sockets would raise too.
Ending lost_output(int reason) {
  if (reason == EPIPE) return {kSignalBase + SIGPIPE, "standard output was closed"};
  return {kFailure, "standard output cannot be written; is the disk full?"};
}

}  // namespace

Ending ending_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Interrupted& stop) {
    return {kSignalBase + stop.signal, stop.what()};
  } catch (const std::bad_alloc&) {
    return {kFailure, "out of memory; use a smaller batch, patch or tile, or fewer pages"};
  } catch (const std::system_error& other) {  // fmt::print's names no file
    return std::ferror(stdout) ? lost_output(other.code().value()) : Ending{kFailure, other.what()};
  } catch (const std::exception& other) {
    return {kFailure, other.what()};
  }
}

void flush_output() {
  const int reason = std::fflush(stdout) == 0 ? 0 : errno;
  if (std::ferror(stdout)) throw_unless_success(lost_output(reason));  // an earlier flush may be what failed
}

void throw_unless_success(const Ending& ending) {
  if (ending.status > kSignalBase) throw Interrupted(ending.status - kSignalBase, ending.message);
  if (ending.status != 0) throw std::runtime_error(ending.message);
}

}  // namespace inkmend
