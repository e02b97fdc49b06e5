#include "experiments/study/jobs.h"

#include "data/files/atomic_file.h"
#include "experiments/files/file_lock.h"
#include "experiments/training/run_folder.h"
#include "nn/model.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// A run that differs from another only in how it is scored starts from that one's checkpoint.
void adopt_training(const PlannedRun& run) {
  if (fs::exists(run.folder / kCheckpointName) || !fs::exists(run.folder.parent_path())) return;
  for (const fs::directory_entry& other : fs::directory_iterator(run.folder.parent_path())) {
    const std::string name = other.path().filename().string();
    if (name.substr(0, name.find('+')) != run.training || !fs::exists(other.path() / kCheckpointName)) continue;
    FileLock lock(run.folder / kLockName);
    if (!lock.try_lock()) return;  // a Slurm task has begun it
    for (const char* file : {kRecordName, kCheckpointName}) {
      write_file_by_path(run.folder / file, [&](const fs::path& aside) {
        fs::copy_file(other.path() / file, aside, fs::copy_options::overwrite_existing);
      });
    }
    return;
  }
}

}  // namespace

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
  const bool has_failed = fs::remove(run.job_file(".failed"));

  std::vector<CommandLine> commands;
  if (!run_is_finished(run.folder, true)) {
    if (!has_failed) adopt_training(run);  // or a damaged checkpoint would come back whenever it was deleted
    commands.push_back({plan.program, "train", run.job_file(".yaml"), "--out", run.folder, "--keep-pages", "--cache",
                        plan.store / "data"});
  }
  if (run.restores_gallery) {
    commands.push_back(
        {plan.program, "restore", plan.study.gallery, "--model", run.folder, "--out", run.folder / plan.gallery_name});
  }
  for (CommandLine& command : commands) command.insert(command.end(), device_arguments.begin(), device_arguments.end());
  return commands;
}

}  // namespace inkmend
