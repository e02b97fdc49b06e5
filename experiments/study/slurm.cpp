#include "experiments/study/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glib.h>

#include <algorithm>

#include "data/files/atomic_file.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxTasks = 1000;  // Slurm's default MaxArraySize allows no more

// The report is one job and needs no GPU. With the runs' options it would queue for one, or run once for each task.
constexpr const char* kSubmitStart = R"sh(#!/bin/sh
# Arguments go to sbatch, as in: submit.sh --partition=gpu --time=8:00:00
# The report's job gets them too, except those about the array and GPUs.
set -e
CDPATH='' cd -- "$(dirname -- "$0")"
submit_report() {
  drops_value=
  for word; do
    shift
    if [ -n "$drops_value" ]; then
      drops_value=
      continue
    fi
    case $word in
      -[aG]?* | --array=* | --gres*=* | --gpu*=* | --*-per-gpu=*) ;;
      -[aG] | --array | --gres* | --gpu* | --*-per-gpu) drops_value=yes ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  sbatch "$@" collect.sh
}
)sh";

constexpr const char* kSubmitBoth = R"sh(array=$(sbatch --parsable "$@" runs.sh)
echo "Submitted job array $array"
submit_report "$@" --dependency="afterany:${array%%;*}" && exit
echo "The runs are submitted, but not the report. When they have ended, run slurm/collect.sh with sh." >&2
exit 1
)sh";

constexpr const char* kSubmitReport = "submit_report \"$@\"\n";

std::string quote(const std::string& word) {
  g_autofree char* text = g_shell_quote(word.c_str());
  return text;
}

std::string shell_line(CommandLine command) {
  for (std::string& word : command) word = quote(word);
  return fmt::format("{}", fmt::join(command, " "));
}

// When Slurm ends a job, the shell waits for the checkpoint, and leaves no sign of failure.
void write_job_script(const StudyPlan& plan, const PlannedRun& run, const CommandLine& device_arguments) {
  std::vector<std::string> commands;
  for (const CommandLine& command : prepare_job(plan, run, device_arguments)) commands.push_back(shell_line(command));
  write_file(
      run.job_file(".sh"),
      fmt::format("trap 'exit 143' TERM\n{{ {}; }} >{} 2>&1 && exit\necho \"exited with status $?\" >{}\nexit 1\n",
                  fmt::join(commands, " &&\n  "), quote(run.job_file(".log")), quote(run.job_file(".failed"))));
}

std::string array_script(std::span<const PlannedRun> runs, const CommandLine& device_arguments) {
  const size_t tasks = std::min(runs.size(), kMaxTasks);
  const bool on_cpu = std::count(device_arguments.begin(), device_arguments.end(), "cpu") > 0;
  std::string script = fmt::format(
      "#!/bin/sh\n#SBATCH --job-name=inkmend-study\n#SBATCH --array=0-{}\n#SBATCH --ntasks=1\n{}"
      "trap 'exit 143' TERM\njobs={}\nstatus=0\ncase $SLURM_ARRAY_TASK_ID in\n",
      tasks - 1, on_cpu ? "" : "#SBATCH --gres=gpu:1\n", quote(runs[0].job.parent_path()));
  for (size_t task = 0; task < tasks; ++task) {
    script += fmt::format("{})\n", task);
    for (size_t i = task; i < runs.size(); i += tasks) {
      script += fmt::format("  sh \"$jobs\"/{} || status=1\n", quote(runs[i].job_file(".sh").filename()));
    }
    script += "  ;;\n";
  }
  return script + "esac\nexit $status\n";
}

}  // namespace

fs::path write_slurm_scripts(const StudyPlan& plan, const CommandLine& device_arguments, const CommandLine& collect,
                             const fs::path& folder) {
  const std::vector<PlannedRun> runs = plan.runs_with_work();
  write_file(folder / "collect.sh", fmt::format("#!/bin/sh\n#SBATCH --job-name=inkmend-report\n#SBATCH --ntasks=1\n"
                                                "cd {} &&\n  exec {}\n",
                                                quote(fs::current_path()), shell_line(collect)));
  if (runs.empty()) {
    fs::remove(folder / "runs.sh");
  } else {
    for (const PlannedRun& run : runs) write_job_script(plan, run, device_arguments);
    write_file(folder / "runs.sh", array_script(runs, device_arguments));
  }
  fs::path file = folder / "submit.sh";
  write_file(file, std::string(kSubmitStart) + (runs.empty() ? kSubmitReport : kSubmitBoth));
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  return file;
}

}  // namespace inkmend
