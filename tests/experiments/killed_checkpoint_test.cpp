#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "experiments/training/checkpoint.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

TEST_CASE("checkpoint: the first still loads after a kill halfway through writing the second") {
  const ScratchFolder folder;
  const fs::path file = folder / "checkpoint.h5";
  Checkpoint checkpoint = read_checkpoint(finished_run() / "checkpoint.h5");
  checkpoint.run_id = "first";
  write_checkpoint(file, checkpoint);
  checkpoint.run_id = "second";
  const rlimit half{fs::file_size(file) / 2, fs::file_size(file) / 2};
  const pid_t writer = fork();
  if (writer == 0) {
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    setrlimit(RLIMIT_FSIZE, &half);
    error_of([&] { write_checkpoint(file, checkpoint); });
    _exit(0);
  }
  int status = 0;
  waitpid(writer, &status, 0);
  CHECK(WTERMSIG(status) == SIGKILL);
  const Checkpoint kept = read_checkpoint(file);
  CHECK(kept.run_id == "first");
  CHECK(kept.state.weights == checkpoint.state.weights);
}

}  // namespace
}  // namespace inkmend
