// Threads as ranks, for what cannot be done to a process from outside.
#include "experiments/ranks/watchdog.h"

#include <future>
#include <latch>

#include "experiments/ranks/meeting.h"
#include "experiments/ranks/network.h"
#include "experiments/ranks/shares.h"
#include "tests/experiments/support.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

void on_threads(int ranks, const std::function<void(Group&)>& body) {
  const ScratchFolder folder;
  std::latch finished(ranks);
  std::vector<std::jthread> threads;
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      Group group({rank, ranks}, folder.path(), "127.0.0.1", 120);
      body(group);
      finished.arrive_and_wait();
    });
  }
}

TEST_CASE("ranks: one whose work hangs while its heart beats is named on all") {
  std::vector<Ending> verdicts(3);
  std::latch judged(3);
  on_threads(3, [&](Group& group) {
    Watchdog watchdog(group, 3, [&](const Ending& verdict) {
      verdicts[group.rank()] = verdict;
      judged.count_down();
    });
    const Lockstep watched(group);
    if (group.rank() == 2) judged.wait();
    group.barrier();
    watchdog.finish({});
  });
  for (const Ending& verdict : verdicts) {
    CHECK(verdict.status == 1);
    check_mentions(verdict.message, {"rank 2 hung for 3 s"});
  }
}

TEST_CASE("ranks: one that shares its cores scores pages on its share of them") {
  const ScratchFolder folder;
  const ThreadCount all(2);
  keep_to_loopback();  // here, so that the threads find the variables set
  auto other = std::async(std::launch::async, [&] { return meet({1, 2}, folder.path(), 120); });
  const auto leader = std::async(std::launch::async, [&] { return meet({0, 2}, folder.path(), 120); }).get();
  CHECK(other.get()->place().local_rank == 1);
  CHECK(cv::getNumThreads() == 1);
}

TEST_CASE("ranks: five scores have their own mean on any number of ranks") {
  ScoreSheet pages;
  for (const double score : {10, 20, 30, 40, 50})
    pages.emplace_back(ScoredPage{std::to_string(score)}).image.psnr = score;
  for (const int ranks : {2, 3, 6}) {
    ScoreSheet collected;
    on_threads(ranks, [&](Group& group) {
      const ScoreSheet all = collect(group, share_of(group, pages));
      if (group.leads()) collected = all;
    });
    REQUIRE(collected.size() == 5);
    CHECK(collected[3].name == pages[3].name);
    CHECK(*summarise(collected, kMeasures[0]).mean == 30);
  }
}

}  // namespace
}  // namespace inkmend
