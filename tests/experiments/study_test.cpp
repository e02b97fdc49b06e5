// `inkmend study` as users run it.
#include <csignal>

#include "data/files/atomic_file.h"
#include "experiments/process/child_process.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Arguments smoke(const fs::path& out) {
  return {"study", shipped_config("papers/smoke.study.yaml"), "--out", out, "--device", "cpu", "--jobs", "2"};
}

const fs::path& finished_smoke() {
  static const ScratchFolder folder;
  if (!fs::exists(folder / "report.html")) run_ok(smoke(folder.path()));
  return folder.path();
}

std::map<fs::path, fs::file_time_type> finished_runs(const fs::path& out) {
  std::map<fs::path, fs::file_time_type> runs;
  std::error_code not_there_yet;
  for (const fs::directory_entry& run : fs::directory_iterator(out / "runs", not_there_yet)) {
    if (fs::exists(run.path() / "results.json")) runs[run.path()] = fs::last_write_time(run.path() / "results.json");
  }
  return runs;
}

void check_same_tables(const fs::path& a, const fs::path& b) {
  for (const char* table : {"scores.csv", "scores.md", "scores.tex", "differences.csv", "runs.csv", "epochs.csv"}) {
    CHECK(content_of(a / "tables" / table) == content_of(b / "tables" / table));
  }
}

fs::path write_study(const ScratchFolder& folder, const std::string& yaml) {
  write_file(folder / "my study.yaml", "extends: " + shipped_config("papers/smoke.study.yaml").string() +
                                           "\nseeds: [1]\nset: {train: {epochs: 1, steps_per_epoch: 5}}\n" + yaml);
  return folder / "my study.yaml";
}

TEST_CASE("study: the smoke study finds that the higher rate learns more, from the same first patches") {
  const fs::path& out = finished_smoke();
  CHECK(finished_runs(out).size() == 7);
  check_mentions(content_of(out / "tables/scores.md"), {"crp", "**", "2 comparisons"});
  check_mentions(content_of(out / "report.html"), {"Smoke test", "<svg", "data:image/png"});
  CHECK(fs::exists(out / "plots/sweep-train-lr-psnr.svg"));
  const auto losses = [&](int cell) {
    const std::string quoted = json_at(content_of(out / "study.json"), "/runs/" + std::to_string(cell) + "/folder");
    return read_history(out / quoted.substr(1, quoted.size() - 2) / "checkpoint.h5").loss;
  };
  CHECK(losses(6)[0] == losses(9)[0]);  // two rates, one seed
  CHECK(losses(6)[0] != losses(7)[0]);  // one rate, two seeds
  CHECK(losses(9).back() < losses(6).back());
}

TEST_CASE("study: killed, stopped and run again, it gives the tables of an unbroken one") {
  const ScratchFolder out;
  for (const auto& [finished, signal] : {std::pair{2UL, SIGKILL}, std::pair{4UL, SIGINT}}) {
    const size_t enough = finished;
    Process study(smoke(out.path()));
    study.wait_until([&] { return finished_runs(out.path()).size() >= enough; });
    CHECK(study.finish(signal).status == (signal == SIGKILL ? -SIGKILL : 128 + SIGINT));
  }
  run_ok(smoke(out.path()) + Arguments{"--report"});
  check_mentions(content_of(out / "tables/runs.csv"), {"finished", "missing"});
  run_ok(smoke(out.path()));
  check_same_tables(out.path(), finished_smoke());
}

TEST_CASE("study: after a new seed or variant it does only what is missing, also in a shared store") {
  const ScratchFolder out;
  fs::copy(finished_smoke(), out / "store", fs::copy_options::recursive);
  const auto before = finished_runs(out / "store");
  const Arguments shared = smoke(out / "more") + Arguments{"--store", out / "store"};
  check_mentions(run_ok(shared + Arguments{"--plan", "seeds=[3,4]"}).out, {"2 to do", "will take about"});
  CHECK(!fs::exists(out / "more"));
  check_mentions(run_ok(shared + Arguments{"seeds=[1]", "grid.train.lr=[2e-3,0.02,1e-2]"}).err, {"1 to do"});
  auto after = finished_runs(out / "store");
  std::erase_if(after,
                [&](const auto& run) { return before.contains(run.first) && before.at(run.first) == run.second; });
  CHECK(after.size() == 1);
}

TEST_CASE("study: a new measure scores the runs again, and trains none") {
  const ScratchFolder out;
  fs::copy(finished_smoke(), out.path(), fs::copy_options::recursive);
  run_ok(smoke(out.path()) + Arguments{"seeds=[1]", "measures.size.command=[stat, -c, '%s', '{image}']"});
  check_mentions(content_of(out / "tables/scores.md"), {"size"});
  int resumed = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(out / "jobs")) {
    if (count_of(file.path().filename(), "+") > 0)
      resumed += count_of(content_of(file), "Resuming after step 160 of 160");
  }
  CHECK(resumed == 2);
}

TEST_CASE("study: a failed run is shown as failed, and does not stop the rest") {
  const ScratchFolder folder;
  const Arguments study{"study", write_study(folder, "variants: {wild: {train.lr: 1e37}, tame: }\n"), "--out",
                        folder / "out"};
  check_mentions(refusal(study), {"1 of 2 runs failed", "wild, seed 1", "not finite"});
  CHECK(finished_runs(folder / "out").size() == 1);
  check_mentions(content_of(folder / "out/report.html"), {"failed", "not finite"});
  check_mentions(refusal(study + Arguments{"--report"}), {"wild, seed 1"});
}

TEST_CASE("study: a gallery is restored again when it changes, and a bad page in it costs no score") {
  const ScratchFolder folder;
  write_pairs(folder / "pairs");
  const fs::path gallery = folder / "pairs/test/degraded";
  const Arguments study{"study", write_study(folder, "variants: {a: }\n"), "gallery=" + gallery.string(), "--out",
                        folder / "out"};
  run_ok(study);
  const std::string scores = content_of(folder / "out/tables/scores.csv");
  write_file(gallery / "test-0001.png", content_of(gallery / "test-0001.png").substr(0, 200));
  check_mentions(refusal(study), {"1 to do", "test-0001.png"});
  CHECK(content_of(folder / "out/tables/scores.csv") == scores);
}

TEST_CASE("study: a report is not emptied by a forgotten option, nor reassured by deleted checkpoints") {
  const ScratchFolder out;
  fs::copy(finished_smoke(), out.path(), fs::copy_options::recursive);
  check_mentions(refusal(smoke(out.path()) + Arguments{"--report", "data.count=21"}), {"other options"});
  for (const auto& run : finished_runs(out.path())) fs::remove(run.first / "checkpoint.h5");
  run_ok(smoke(out.path()));
  CHECK(content_of(out / "tables/scores.md") == content_of(finished_smoke() / "tables/scores.md"));
}

TEST_CASE("study: the Slurm scripts do the same work, whatever the names") {
  const ScratchFolder folder;
  const fs::path out = folder / "it's $(touch x) 5% \"so\"";
  write_pairs(folder / "real `pages`");
  const Arguments study{"study",
                        write_study(folder, "variants:\n  \"a'; touch y #\": {train.lr: 1e37}\n  =b:\n"),
                        "gallery=" + (folder / "real `pages`/test/degraded").string(),
                        "title=$(touch z)",
                        "--device",
                        "cpu"};
  run_ok(study + Arguments{"--slurm", "--out", out});
  CHECK(finished_runs(out).empty());
  const auto succeeds = [&](const char* script, const char* task) {
    return ChildProcess(
               {{"sh", out / "slurm" / script}, folder / "log", {}, {{"SLURM_ARRAY_TASK_ID", task}}, folder.path()})
        .wait()
        .succeeded();
  };
  CHECK(!succeeds("runs.sh", "0"));
  CHECK(succeeds("runs.sh", "1"));
  CHECK(!succeeds("collect.sh", ""));
  CHECK(!fs::exists(folder / "x"));
  check_mentions(content_of(out / "report.html"), {"$(touch z)", "test-0002"});
  refusal(study + Arguments{"--out", folder / "local"});
  check_same_tables(out, folder / "local");
}

TEST_CASE("study: a folder of other files, or one in use, is refused") {
  const ScratchFolder folder;
  write_file(folder / "mine/report.html", "mine");
  check_mentions(refusal(smoke(folder / "mine")), {"report.html", "not an inkmend study"});
  CHECK(content_of(folder / "mine/report.html") == "mine");
  const Arguments long_one = smoke(folder / "out") + Arguments{"train.epochs=10000"};
  const Process first(long_one);
  first.wait_until([&] { return fs::exists(folder / "out/study.json"); });
  check_mentions(refusal(long_one), {"in use"});
  run_ok(long_one + Arguments{"--report"});
}

}  // namespace
}  // namespace inkmend
