#include "experiments/study/jobs.h"

#include "data/atomic_file.h"
#include "experiments/training/run_folder.h"
#include "nn/model.h"

namespace inkmend {

std::vector<CommandLine> prepare_job(const StudyPlan& plan, const PlannedRun& run,
                                     const CommandLine& device_arguments) {
  Config config = plan.study.variants[run.variant].config;
  config.trainer.seed = run.seed;
  if (!signature_of(config.model).trained) {
    // It is one run for all seeds and schedules, so its config must not show them.
    config.trainer = {};
    config.schedule = {};
  }
  write_file(run.job_file(".yaml"), to_yaml(config));
  write_file(run.job_file(".log"), "");
  std::filesystem::remove(run.job_file(".failed"));

  std::vector<CommandLine> commands;
  if (!run_is_finished(run.folder, true)) {
    commands.push_back({plan.program, "train", run.job_file(".yaml"), "--out", run.folder, "--keep-pages", "--cache",
                        plan.store / "data"});
  }
  if (run.restores_gallery) {
    commands.push_back(
        {plan.program, "restore", plan.study.gallery, "--model", run.folder, "--out", run.folder / "gallery"});
  }
  for (CommandLine& command : commands) command.insert(command.end(), device_arguments.begin(), device_arguments.end());
  return commands;
}

}  // namespace inkmend
