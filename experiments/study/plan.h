// The runs that a study needs, where each is kept, and how far it has come.
#pragma once
#include "experiments/study/outcomes.h"

namespace inkmend {

struct PlannedRun {
  size_t variant;  // the first that needs it
  uint64_t seed;
  std::string training;  // the name that it shares with runs that differ only in their scoring keys
  std::filesystem::path folder;
  std::filesystem::path job;  // with .yaml its config, with .log what it said, with .failed the sign that it failed
  bool restores_gallery = false;

  std::filesystem::path job_file(const char* extension) const { return job.string() + extension; }
};

struct StudyPlan {
  Study study;  // whose configs name the files of their datasets
  std::filesystem::path store;
  std::vector<PlannedRun> runs{};             // no two are equal; all variants with one seed, then with the next
  std::vector<std::vector<size_t>> run_of{};  // by variant, then by seed
  size_t datasets = 0;
  std::vector<NamedPage> gallery{};
  std::string gallery_name{};  // of the folder of its restored pages, in a run
  std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");  // that carries out the runs

  std::string describe(const PlannedRun& run) const;  // "hybrid, seed 2"
  RunState state_of(const PlannedRun& run) const;     // of its scores, whatever became of the gallery
  bool has_work(const PlannedRun& run) const;
  bool has_failed(const PlannedRun& run) const {
    return has_work(run) && std::filesystem::exists(run.job_file(".failed"));
  }
  std::vector<PlannedRun> runs_with_work() const;
};

// Runs and datasets are kept below `store`, which studies may share. Writes nothing.
StudyPlan plan_study(Study study, const std::filesystem::path& store);

Outcomes read_outcomes(const StudyPlan& plan);

// Throws, listing them, if any has.
void fail_if_any_run_failed(const StudyPlan& plan, const Outcomes& outcomes);

// The last words of a run that failed.
std::string failure_of(const PlannedRun& run);

}  // namespace inkmend
