// Whole folders in stored/, which every later release must take up where they were left.
#include "bench/results_json.h"
#include "data/files/seal.h"
#include "experiments/checks/dataset_checks.h"
#include "experiments/doubt/values_file.h"
#include "experiments/scoring/results.h"
#include "tests/experiments/stored_files.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

struct Copy : ScratchFolder {
  explicit Copy(const char* name) { fs::copy(stored(name), path(), fs::copy_options::recursive); }
};

double psnr_of(const ScoreSheet& sheet) { return sheet.at(0).image.psnr.value(); }

TEST_CASE("stored: a run of format 1, with a seal and hashes, is taken as finished") {
  const Copy run("run-1");
  CHECK(check_seal(run / "dataset.h5"));
  const Outcome outcome = run_ok({"train", stored("run-1/config.yaml"), "--out", run.path()});
  check_mentions(outcome.err, {"already finished"});
  check_mentions(outcome.out, {"23.273", "12.447"});
}

TEST_CASE("stored: a study of format 1, without seals and hashes, has no work left, and its run resumes") {
  const Copy study("study-1");
  const Arguments command{"study", study / "study-1.yaml", "--precision", "fp32", "--out", study.path()};
  const Outcome finished = run_ok(command);
  check_mentions(finished.err, {"0 to do"});
  check_mentions(finished.out, {"23.273", "20.351"});
  CHECK(std::abs(psnr_of(read_results(study / "data/b6cb6c7382ffab81.json").input) - 23.273) < 0.001);

  const std::string name = "nafnet-2a38fbe8fa00-seed1";
  const fs::path run = study / "runs" / name;
  const std::string metrics = content_of(run / "metrics.csv");
  for (const char* file : {"results.json", "metrics.csv", "model.safetensors"}) fs::remove(run / file);
  run_ok(command);
  check_mentions(content_of(study / "jobs" / (name + ".log")), {"Resuming after step 4 of 4"});
  CHECK(content_of(run / "metrics.csv") == metrics);
  CHECK(std::abs(psnr_of(read_results(run / "results.json").restored) - 20.351) < 0.01);
}

TEST_CASE("stored: values, fitted weights, checks and a benchmark's results of format 1") {
  const std::vector<PageValues> pages = earlier_values(stored("restored-1"));  // which restore would add to
  CHECK(pages.at(0).values.at(21).text == "HERRERA");
  CHECK(pages.at(0).values.at(21).confidence == 0.989);
  CHECK(read_weights(stored("confidence-1.json")).at("misfit") == -1.24);
  CHECK_NOTHROW(require_own_checks(stored("set-1")));
  const bench::Results results = bench::results_from_json(content_of(stored("bench-1.json")), "bench-1.json");
  CHECK(results.rows.at(0).name == "kernel/conv/2x7x5x8/forward");
  CHECK(results.rows.at(0).timing.min == 0.018250125);
}

}  // namespace
}  // namespace inkmend
