// SIGKILL at random moments. INKMEND_KILLS says how many each test makes.
#include <csignal>
#include <random>
#include <utility>

#include "experiments/process/progress.h"
#include "tests/experiments/faults/jobs.h"
#include "tests/experiments/faults/trial.h"

namespace inkmend {
namespace {

constexpr int kMostKillsInTurn = 3;

void kill_at_random(const Job& job, const Arguments& more) {
  Trial trial([&](const fs::path& out) { return job(out) + more; });
  const int wanted = count_from("INKMEND_KILLS", 2);
  std::mt19937 random(1);
  int folders = 0;
  for (int kills = 0, in_turn = 0; kills < wanted || in_turn > 0;) {
    const double delay = std::uniform_real_distribution(0.0, trial.undisturbed_seconds())(random);
    const bool is_spared = kills == wanted || in_turn == kMostKillsInTurn;
    INFO("after ", kills, " kills, ", in_turn, " of them in this folder");
    Process process = trial.start();
    const Stopwatch waited;
    process.wait_until([&] { return !is_spared && waited.seconds() > delay; });
    const Outcome outcome = process.finish(SIGKILL);
    if (outcome.status == -SIGKILL) {
      trial.check_interrupted(outcome);
      ++kills;
      ++in_turn;
    } else {
      trial.check_finished(outcome);
      folders += std::exchange(in_turn, 0) > 0 ? 1 : 0;
    }
  }
  MESSAGE(wanted, " kills in ", folders, " folders");
}

// Longer than usual, so that most kills meet pages, steps and checkpoints, and not the program's start.
TEST_CASE("kills: synth of manuscripts") { kill_at_random(manuscript_synthesis, {"data.count=20"}); }
TEST_CASE("kills: synth of forms") { kill_at_random(form_synthesis, {}); }
TEST_CASE("kills: train") {
  kill_at_random(manuscript_training, {"train.steps_per_epoch=300", "--checkpoint-every", "0"});
}
TEST_CASE("kills: train on two ranks") {
  kill_at_random(training_on_two_ranks, {"train.steps_per_epoch=20", "--checkpoint-every", "0"});
}
TEST_CASE("kills: study") { kill_at_random(tiny_study, {"seeds=[1,2]", "--jobs", "2"}); }

TEST_CASE("kills: ranks, a study's runs and outside commands that would go on for hours end with their command") {
  const ScratchFolder folder;
  const Arguments endless{"train.epochs=10000", "train.steps_per_epoch=1000", "train.patience=0"};
  const Arguments sleeper{"measures.slow.command=[sh, -c, 'touch \"$MARKS/metrics.csv\"; sleep 9999', '{image}']"};
  const fs::path out = folder / "out", marks = folder / "marks";
  for (const auto& [command, watched] :
       {std::pair{training_on_two_ranks(out) + endless, out}, std::pair{tiny_study(out) + endless, out},
        std::pair{manuscript_training(out) + sleeper, marks}}) {
    const Orphanage orphans;
    const fs::path& place = watched;
    fs::remove_all(out);
    fs::create_directories(place);
    Process process(command, {"MARKS=" + marks.string()});
    process.wait_until([&] {
      std::error_code changing;
      for (fs::recursive_directory_iterator file(place, changing); file != end(file); file.increment(changing)) {
        if (file->path().filename() == "metrics.csv") return true;
      }
      return false;
    });
    const Outcome outcome = process.finish(SIGKILL);
    CHECK_MESSAGE(outcome.status == -SIGKILL, outcome.err);
    orphans.require_empty();
  }
}

}  // namespace
}  // namespace inkmend
