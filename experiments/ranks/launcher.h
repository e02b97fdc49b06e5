// What --gpus does in place of a cluster's launcher.
#pragma once
#include <functional>

#include "experiments/ranks/watchdog.h"

namespace inkmend {

// Runs `rank_main` in `ranks` copies of this process, which must not have used threads or a GPU yet. Each gets its
// rank, and a function that ends it. SIGINT and SIGTERM are passed on as SIGTERM. No copy outlives this call or this
// process.
Ending launch(int ranks, const std::function<void(int rank, const Watchdog::End& end)>& rank_main);

// Writes the message to the file descriptor and ends the process, whatever its other threads are stuck in.
[[noreturn]] void exit_now(int status, const std::string& message, int descriptor);

}  // namespace inkmend
