#include <fmt/core.h>

#include "cli/device_choice.h"
#include "experiments/files/file_lock.h"
#include "experiments/process/progress.h"
#include "experiments/study/briefing.h"
#include "experiments/study/report.h"
#include "experiments/study/slurm.h"
#include "experiments/study/study_folder.h"
#include "experiments/study/workers.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

class RunStudy : public Command {
  Usage usage() override {
    return {"study",
            "Train variants of a config with several seeds, and write tables and plots; does only what is missing",
            "inkmend study configs/papers/forms-comparison.study.yaml --small --out studies/forms",
            {{"STUDY", &file_, "A YAML file", "", true},
             {"OVERRIDE", &overrides_, "Any number; each replaces a key of the study or of its configs", "KEY=VALUE"},
             {"--out", &out_, "The study's folder: new, empty or a study's", "DIR", true},
             {"--small", &small_, "Takes the study's small scale, for a CPU"},
             {"--plan", &only_plan_, "Only checks the study, and shows its plan"},
             {"--report", &only_report_, "Only writes the report, of what has finished"},
             {"--slurm", &slurm_, "Writes the runs as a Slurm job array, instead of starting them"},
             {"--jobs", &jobs_, "Runs at once; by default one on each GPU, or one on the CPU", "N"},
             {"--store", &store_, "Keeps runs and datasets here, where other studies can share them", "DIR"},
             device_.device_argument(),
             device_.precision_argument()}};
  }

  void run() override {
    if (only_plan_ + only_report_ + slurm_ > 1) fail("give only one of --plan, --report and --slurm");
    require_study_folder(out_);
    const Study study = load_study(file_, overrides_, small_);
    if (!only_report_) check_study(study);
    const StudyPlan plan = plan_study(study, store_.empty() ? out_ : store_);
    if (only_report_) {
      require_same_study(plan, out_);
      return report(plan);
    }
    const Workers workers = share_machine(device_.kind(), jobs_);
    if (only_plan_) return fmt::print("{}{}\n", describe_plan(plan), estimate(plan, workers));
    say(describe_plan(plan));
    const FolderLock lock(out_, "wait for it, or see how far it is with --report");
    write_study_index(plan, out_);
    if (slurm_) return write_for_slurm(plan);
    say(estimate(plan, workers));
    run_locally(plan, workers, device_.as_arguments());
    report(plan);
  }

  std::string estimate(const StudyPlan& plan, const Workers& workers) const {
    const int runs = static_cast<int>(plan.runs_with_work().size());
    if (runs == 0) return "Every run has finished.";
    const double seconds = estimate_seconds(plan, *device_.open()) / std::min(runs, workers.speedup);
    return fmt::format(
        "Training and restoring will take about {}, with {} at once. Making and scoring pages come on top.",
        format_duration(seconds), counted(workers.count, "run"));
  }

  void write_for_slurm(const StudyPlan& plan) const {
    CommandLine collect{plan.program, "study", "--report", "--out=" + out_, "--store=" + plan.store.string()};
    if (small_) collect.emplace_back("--small");
    collect.insert(collect.end(), {"--", file_});
    collect.insert(collect.end(), overrides_.begin(), overrides_.end());
    const fs::path submit = write_slurm_scripts(plan, device_.as_arguments(), collect, fs::path(out_) / "slurm");
    say("For an estimate of the time, use --plan on a node. This script submits the runs and then the report:");
    fmt::print("{}\n", submit.string());
  }

  void report(const StudyPlan& plan) const {
    write_study_index(plan, out_);
    FileLock lock(fs::path(out_) / ".report.lock");
    lock.lock();
    const Outcomes outcomes = read_outcomes(plan);
    fmt::print("{}The report is {}\n", write_study_report(outcomes, out_), (fs::path(out_) / "report.html").string());
    fail_if_any_run_failed(plan, outcomes);
  }

  std::string file_, out_, store_;
  std::vector<std::string> overrides_;
  bool small_ = false, only_plan_ = false, only_report_ = false, slurm_ = false;
  std::optional<int> jobs_;
  DeviceChoice device_;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<RunStudy>(); }

}  // namespace inkmend
