#include <fmt/core.h>

#include <map>

#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"
#include "experiments/datasets/dataset.h"
#include "experiments/report/study/analysis.h"
#include "experiments/study/report.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

constexpr int kPages = 8;

// A run whose pages score around `psnr`, and whose loss has settled.
RunOutcome finished(const std::string& folder, uint64_t seed, double psnr) {
  RunOutcome run{seed, RunState::kFinished, folder};
  for (int page = 0; page < kPages; ++page) {
    const std::string name = fmt::format("page {}", page);
    run.results.input.push_back({name});
    run.results.input.back().image.psnr = 10.0 + page;
    run.results.input.back().reading = {"abxx", score_text("abxx", "abcd")};
    run.results.input.back().floor = {"abcx", score_text("abcx", "abcd")};
    run.results.restored.push_back(run.results.input.back());
    run.results.restored.back().image.psnr = psnr + page - 3.5;
  }
  run.history.loss = run.history.gradient_norm = {4, 3, 2, 2};
  run.history.val_loss = {4, 2, 2, 1.98};
  return run;
}

// Each variant's PSNR by seed. The first is the reference.
Outcomes study_of(const std::vector<std::vector<double>>& psnr) {
  Outcomes outcomes{{.title = "Trial", .measures = {"psnr", "cer"}}};
  const Config config = parse_config(
      "{model: {name: unet, width: 8, depth: 1}, data: {kind: drawn, count: 10},"
      " train: {epochs: 4, steps_per_epoch: 1, patch: 32}}",
      "trial.yaml");
  for (size_t seed = 1; seed <= psnr[0].size(); ++seed) outcomes.study.seeds.push_back(seed);
  for (const std::vector<double>& by_seed : psnr) {
    const std::string name(1, static_cast<char>('A' + outcomes.runs.size()));
    outcomes.study.variants.push_back({.name = name, .config = config});
    outcomes.runs.emplace_back();
    for (const uint64_t seed : outcomes.study.seeds) {
      outcomes.runs.back().push_back(finished(fmt::format("{}{}", name, seed), seed, by_seed[seed - 1]));
    }
  }
  return outcomes;
}

Difference difference_of(const Outcomes& outcomes, size_t variant) {
  return analyse(outcomes).variants[variant].scores[0].difference;
}

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = content_of(entry.path());
  }
  return files;
}

TEST_CASE("study report: a difference is marked only if it survives Holm's correction, by its direction") {
  Outcomes outcomes = study_of({{20, 21, 22}, {21, 22.1, 22.9}, {19, 19.9, 21.1}, {20.7, 22, 23.3}, {20, 22, 21}});
  CHECK(analyse(outcomes).variants[0].scores[0].interval.value().high == doctest::Approx(23.48414));
  CHECK(difference_of(outcomes, 1).verdict == Verdict::kBetter);
  CHECK(difference_of(outcomes, 2).verdict == Verdict::kWorse);
  const Difference marginal = difference_of(outcomes, 3);
  CHECK(marginal.p.value() == doctest::Approx(0.0287).epsilon(0.001));
  CHECK(marginal.holm_p == 2 * *marginal.p);
  CHECK(marginal.verdict == Verdict::kUndecided);

  outcomes.runs[4] = {{1}, {2}, {3}};  // a comparison that is still to come counts in the family
  CHECK(difference_of(outcomes, 3).holm_p == marginal.holm_p);

  for (int seed = 0; seed < 3; ++seed) {
    for (int page = 0; page < 4 + seed % 2; ++page)
      outcomes.runs[2][seed].results.restored[page].reading->scores = score_text("abcd", "abcd");
  }
  const Difference errors = analyse(outcomes).variants[2].scores[1].difference;
  CHECK(errors.value < 0);
  CHECK(errors.verdict == Verdict::kBetter);
}

TEST_CASE("study report: seeds pair by their number, and failed and missing runs are shown as such") {
  Outcomes outcomes = study_of({{20, 30, 40, 50}, {0, 31, 0, 53}});
  outcomes.runs[1][0] = {1, RunState::kFailed, "B1", "loss is <nan> & lost"};
  outcomes.runs[1][2] = {3};
  CHECK(difference_of(outcomes, 1).value == 2);
  const ScratchFolder folder;
  check_mentions(write_study_report(outcomes, folder.path()),
                 {"B (2 of 4 seeds, 1 failed, 1 missing)", "42.000 ± 15.556 (2 seeds)", "35.000 ± 12.910 "});
  check_mentions(content_of(folder / "report.html"), {"Failed: B, seed 1", "loss is &lt;nan&gt; &amp; lost"});
  check_mentions(content_of(folder / "tables/runs.csv"), {"B,,1,failed,B1,loss is <nan> & lost,,,,,\r\n",
                                                          "B,,2,finished,B2,,0,0,8,31,0.5\r\n", "B,,3,missing,"});
}

TEST_CASE("study report: one seed is tested over pages, but not while more are to come, or on other pages") {
  Outcomes one = study_of({{20}, {21}});
  CHECK(analyse(one).variants[0].scores[0].interval.value().high == doctest::Approx(21.6).epsilon(0.01));
  CHECK(difference_of(one, 1).pages == kPages);
  CHECK(difference_of(one, 1).p == 2.0 / 256);
  const ScratchFolder folder;
  check_mentions(write_study_report(one, folder.path()), {"21.000 ± 2.449 *", "over the test pages"});
  check_mentions(content_of(folder / "tables/differences.md"), {"leave out the variance of training"});

  one.runs[1][0].results.input[0].image.psnr = 5;
  CHECK(difference_of(one, 1).why_untested == "other test pages");
  CHECK_FALSE(difference_of(one, 1).interval);
  check_mentions(write_study_report(one, folder.path()), {"input of A", "input of B"});

  Outcomes unfinished = study_of({{20, 20}, {21, 21}});
  unfinished.runs[1][1] = {2};
  CHECK(difference_of(unfinished, 1).interval);
  CHECK(difference_of(unfinished, 1).verdict == Verdict::kUndecided);
}

TEST_CASE("study report: a run that all seeds share counts once, and equal differences are no evidence") {
  Outcomes outcomes = study_of({{20, 20, 20}, {21, 21, 21}, {22, 22.1, 21.9}, {23, 23, 23}});
  for (const size_t untrained : {0, 1}) {
    for (RunOutcome& run : outcomes.runs[untrained]) run.folder = outcomes.runs[untrained][0].folder;
  }
  const Analysis analysis = analyse(outcomes);
  CHECK(analysis.variants[1].scores[0].over_runs.count == 1);
  CHECK_FALSE(analysis.variants[1].scores[0].deviation);
  CHECK(difference_of(outcomes, 1).pages == kPages);
  CHECK(difference_of(outcomes, 2).pages == 0);
  CHECK(difference_of(outcomes, 2).verdict == Verdict::kBetter);
  CHECK(difference_of(outcomes, 3).value == 3);
  CHECK_FALSE(difference_of(outcomes, 3).p);
}

TEST_CASE("study report: a loss that fell quickly in the second half is flagged, however flat its end") {
  Outcomes outcomes = study_of({{20}, {21}});
  outcomes.runs[0][0].history.val_loss = {4, 2, 1.6, 1.6};
  CHECK(analyse(outcomes).variants[0].convergence.fall.mean.value() == doctest::Approx(0.2));
  const ScratchFolder folder;
  const std::string table = write_study_report(outcomes, folder.path());
  CHECK(count_of(table, "A ‡") == 1);
  CHECK(count_of(table, "B ‡") == 0);
  outcomes.study.variants[0].config.schedule.epochs = 50;  // so it stopped early
  CHECK_FALSE(analyse(outcomes).variants[0].convergence.is_still_improving());
}

TEST_CASE("study report: it has the input, the floor and the paper's figures, and works with nothing finished") {
  Outcomes outcomes = study_of({{20, 21}, {21, 23}});
  outcomes.study.variants[1].paper = {{"psnr", 24.364}};
  const ScratchFolder folder;
  write_study_report(outcomes, folder.path());
  check_mentions(content_of(folder / "tables/scores.md"),
                 {"| input | 13.500 | 0.5000 |", "| (in the paper) | 24.364 | – |", "(OCR floor) | – | 0.2500 |"});
  outcomes.runs = {{{1}, {2}}, {{1}, {2}}};
  check_mentions(write_study_report(outcomes, folder.path()), {"B (missing)", "24.364"});
  outcomes.study.measures.clear();
  check_mentions(write_study_report(outcomes, folder.path()), {"B (missing)"});
}

TEST_CASE("study report: only its own stale files go, equal outcomes give equal bytes, and only costs hold times") {
  Outcomes outcomes = study_of({{20, 21}, {21, 23}, {22, 23}});
  for (const int i : {0, 1, 2}) outcomes.study.variants[i].grid = {{"model.alpha", fmt::format("{}", i * i), i * i}};
  const ScratchFolder folder, fresh;
  write_study_report(outcomes, folder.path());
  check_mentions(content_of(folder / "plots/sweep-model-alpha-psnr.svg"), {"xmlns=", ">4</text>"});
  write_file(folder / "plots/mine.svg", "mine");
  write_file(folder / "plots/sweep-model-alpha-cer.svg", "edited");

  for (Variant& variant : outcomes.study.variants) variant.grid.clear();
  write_study_report(outcomes, folder.path());
  write_study_report(outcomes, fresh.path());
  auto files = files_in(folder.path());
  CHECK(files.erase("plots/mine.svg") + files.erase("plots/sweep-model-alpha-cer.svg") == 2);
  CHECK(files == files_in(fresh.path()));

  outcomes.runs[1][0].results.train_seconds = 99;
  write_study_report(outcomes, fresh.path());
  for (const auto& [name, content] : files_in(fresh / "tables")) {
    CHECK((content == files["tables" / name]) == (name.stem() != "cost"));
  }
}

TEST_CASE("study report: the gallery shows each variant, and a lost picture or dataset costs only itself") {
  Outcomes outcomes = study_of({{20}, {21}});
  const ScratchFolder folder;
  const std::vector<PagePair> pages = load_test_pages(outcomes.study.variants[0].config);
  outcomes.study.gallery = folder / "real";
  write_png(folder / "real/box/año v1.2.PNG", pages[0].degraded);
  for (std::vector<RunOutcome>& runs : outcomes.runs) {
    RunOutcome& run = runs[0];
    run.folder = folder / run.folder;
    run.gallery = run.folder / "gallery";
    write_png(run.gallery / "box/año v1.2.png", pages[0].clean);
    for (ScoreSheet* sheet : {&run.results.input, &run.results.restored}) {
      sheet->resize(1);
      sheet->at(0).name = pages[0].name;
    }
    write_png(run.folder / "restored" / (pages[0].name + ".png"), pages[0].clean);
  }
  const auto check_page = [&](int pictures, int notes) {
    write_study_report(outcomes, folder.path());
    const std::string html = content_of(folder / "report.html");
    CHECK(count_of(html, "src=\"data:image/png") == pictures);
    CHECK(count_of(html, "Cannot show") == notes);
  };
  check_page(4 + 2 * 3 + 3, 0);
  fs::remove_all(folder / "B1/restored");
  check_page(3 + 3 + 3, 2);
  outcomes.study.variants[0].config.data.kind = "pairs";
  fs::remove_all(folder / "real");
  check_page(0, 2);
}

}  // namespace
}  // namespace inkmend
