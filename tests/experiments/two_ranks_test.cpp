// The two ways in which two ranks most often hang: pages that do not divide among them, and a partner that has died.
#include <csignal>

#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Arguments training_on_five_pages(const fs::path& out) {
  return tiny_training(out) + Arguments{"data.count=7", "train.batch=2", "train.steps_per_epoch=3", "--device", "cpu"};
}

TEST_CASE("ranks: two train on five pages with a batch of two") {
  const ScratchFolder folder;
  check_mentions(run_ok(training_on_five_pages(folder.path()) + Arguments{"--gpus", "2"}).err,
                 {"2 ranks", "5 training", "epoch 3/3"});
}

TEST_CASE("ranks: of two with a timeout of 10 s, the first ends with a message when the second dies after step 3") {
  const ScratchFolder folder;
  const Arguments endless = training_on_five_pages(folder.path()) + Arguments{"train.epochs=100000", "--timeout", "10"};
  Process first(endless, {"RANK=0", "WORLD_SIZE=2"}), second(endless, {"RANK=1", "WORLD_SIZE=2"});
  first.wait_until([&] { return count_of(first.err(), "epoch 1/") > 0; });
  second.finish(SIGKILL);
  const Outcome outcome = first.finish();
  CHECK(outcome.status == 1);
  check_mentions(outcome.err, {"epoch 1/", "rank 1 has died"});
}

}  // namespace
}  // namespace inkmend
