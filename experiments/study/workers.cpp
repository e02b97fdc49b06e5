#include "experiments/study/workers.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <sstream>
#include <thread>

#include "data/files/atomic_file.h"
#include "experiments/files/file_lock.h"
#include "experiments/process/child_process.h"
#include "experiments/process/progress.h"
#include "experiments/training/stop_signals.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

using WorkerEnvironment = std::map<std::string, std::string>;

constexpr double kPollSeconds = 0.1;
constexpr int kTriesInSilence = 10, kMostWorkers = 256;

// A child must name its GPU as the machine does, and not by its place among those that this process sees.
std::vector<std::string> visible_gpus() {
  std::vector<std::string> names(gpu_count());
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::istringstream listed(visible ? visible : "");
  for (size_t i = 0; i < names.size(); ++i) {
    if (!std::getline(listed, names[i], ',')) names[i] = std::to_string(i);
  }
  return names;
}

ProcessEnd run_command(const Invocation& invocation) {
  ChildProcess child(invocation);
  while (StopSignals::received() == 0) {
    if (const std::optional<ProcessEnd> end = child.wait_for(kPollSeconds)) return *end;
  }
  child.send(SIGTERM);
  return child.wait();
}

class Queue {
 public:
  Queue(const StudyPlan& plan, const CommandLine& device_arguments)
      : plan_(plan), device_arguments_(device_arguments), runs_(plan.runs_with_work()) {}

  void work(const WorkerEnvironment& environment) {
    for (size_t i = next_++; i < runs_.size() && StopSignals::received() == 0; i = next_++) {
      const PlannedRun& run = runs_[i];
      const Stopwatch stopwatch;
      carry_out(run, environment);
      if (StopSignals::received() != 0) return;
      const std::string news =
          plan_.has_failed(run) ? "FAILED: " + failure_of(run) : "finished in " + format_duration(stopwatch.seconds());
      say(fmt::format("[{}/{}] {}: {}", ++ended_, runs_.size(), plan_.describe(run), news));
    }
  }

 private:
  void carry_out(const PlannedRun& run, const WorkerEnvironment& environment) const {
    // Another worker, or another study with this store, may be at the same training; and a Slurm task at this run.
    FileLock lock(run.job.parent_path() / ("." + run.training + ".lock"));
    for (int tries = 1; !lock.try_lock() || is_in_use(run.folder); ++tries) {
      if (StopSignals::received() != 0) return;
      if (tries == kTriesInSilence) say(fmt::format("{} waits for another run of its training.", plan_.describe(run)));
      std::this_thread::sleep_for(std::chrono::duration<double>(kPollSeconds));
    }
    if (!plan_.has_work(run)) return;
    write_file(run.job_file(".log"), "");
    for (const CommandLine& command : prepare_job(plan_, run, device_arguments_)) {
      const ProcessEnd end = run_command({command, run.job_file(".log"), {}, environment});
      if (StopSignals::received() != 0) return;
      if (!end.succeeded()) return write_file(run.job_file(".failed"), end.describe() + "\n");
    }
  }

  const StudyPlan& plan_;
  const CommandLine& device_arguments_;
  std::vector<PlannedRun> runs_;
  std::atomic<size_t> next_ = 0, ended_ = 0;
};

}  // namespace

Workers share_machine(std::optional<DeviceKind> kind, std::optional<int> count) {
  Workers workers;
  if (kind != DeviceKind::Cpu) workers.gpus = visible_gpus();
  const int gpus = static_cast<int>(workers.gpus.size()), cores = omp_get_max_threads();
  workers.count = count.value_or(std::max(1, gpus));
  if (workers.count < 1 || workers.count > kMostWorkers) {
    fail("--jobs is {}, but must be from 1 to {}", workers.count, kMostWorkers);
  }
  workers.threads = std::max(1, cores / workers.count);
  workers.speedup = std::min(workers.count, gpus > 0 ? gpus : cores);
  omp_set_num_threads(workers.threads);
  return workers;
}

void run_locally(const StudyPlan& plan, const Workers& workers, const CommandLine& device_arguments) {
  const StopSignals signals;
  Queue queue(plan, device_arguments);
  std::vector<std::future<void>> running;
  for (int i = 0; i < workers.count; ++i) {
    WorkerEnvironment environment{{"OMP_NUM_THREADS", std::to_string(workers.threads)}};
    if (!workers.gpus.empty()) environment["CUDA_VISIBLE_DEVICES"] = workers.gpus[i % workers.gpus.size()];
    running.push_back(std::async(std::launch::async, &Queue::work, &queue, environment));
  }
  for (std::future<void>& worker : running) worker.get();
  if (const int signal = StopSignals::received()) throw Interrupted(signal, "stopped; run the same command to go on");
}

}  // namespace inkmend
