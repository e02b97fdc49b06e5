#include "experiments/study/plan.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "experiments/process/progress.h"
#include "experiments/study/identity.h"
#include "experiments/training/checkpoint.h"
#include "experiments/training/run_folder.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// People delete checkpoints to make room, which must not cost the scores.
History history_of(const PlannedRun& run) {
  if (!fs::exists(run.folder / kCheckpointName)) return {};
  try {
    History history = read_history(run.folder / kCheckpointName);
    history.unix_time = std::vector<double>();  // half of its memory, and no report shows it
    return history;
  } catch (const std::runtime_error& error) {
    warn(error.what());
    return {};
  }
}

RunOutcome outcome_of(const StudyPlan& plan, const PlannedRun& run) {
  RunOutcome outcome{run.seed, plan.state_of(run), run.folder};
  if (outcome.state == RunState::kFailed) outcome.failure = failure_of(run);
  if (outcome.state != RunState::kFinished) return outcome;
  try {
    outcome.results = read_results(run.folder / kResultsName);
    outcome.record = read_run_record(run.folder / kRecordName);
    outcome.history = history_of(run);
    outcome.gallery = run.folder / plan.gallery_name;
    return outcome;
  } catch (const std::runtime_error& error) {
    return {run.seed, RunState::kFailed, run.folder, error.what()};
  }
}

}  // namespace

std::string StudyPlan::describe(const PlannedRun& run) const {
  const Variant& variant = study.variants[run.variant];
  return signature_of(variant.config.model).trained ? fmt::format("{}, seed {}", variant.name, run.seed) : variant.name;
}

RunState StudyPlan::state_of(const PlannedRun& run) const {
  if (run_is_finished(run.folder, false)) return RunState::kFinished;
  return has_failed(run) ? RunState::kFailed : RunState::kMissing;
}

bool StudyPlan::has_work(const PlannedRun& run) const {
  const auto is_lacking = [&](const NamedPage& page) {
    return !fs::exists(run.folder / gallery_name / (page.name + ".png"));
  };
  return !run_is_finished(run.folder, true) ||
         (run.restores_gallery && std::any_of(gallery.begin(), gallery.end(), is_lacking));
}

std::vector<PlannedRun> StudyPlan::runs_with_work() const {
  std::vector<PlannedRun> found;
  std::copy_if(runs.begin(), runs.end(), std::back_inserter(found),
               [&](const PlannedRun& run) { return has_work(run); });
  return found;
}

StudyPlan plan_study(Study study, const fs::path& store) {
  StudyPlan plan{std::move(study), fs::weakly_canonical(fs::absolute(store))};
  Identities identities;
  if (!plan.study.gallery.empty()) {
    plan.gallery_name = identities.of_gallery(plan.study.gallery);
    plan.gallery = list_pages(plan.study.gallery);
  }
  std::set<std::string> datasets;
  std::vector<std::string> names, scorings;
  for (Variant& variant : plan.study.variants) {
    Config& config = variant.config;
    const std::string& dataset = *datasets.insert(identities.of_dataset(config)).first;
    if (config.data.file.empty()) config.data.file = plan.store / "data" / (dataset + ".h5");
    names.push_back(identities.of_training(config));
    scorings.push_back(Identities::of_scoring(config));
  }
  plan.datasets = datasets.size();

  std::map<std::string, size_t> run_named;
  plan.run_of.resize(names.size());
  for (const uint64_t seed : plan.study.seeds) {
    for (size_t variant = 0; variant < names.size(); ++variant) {
      const bool trained = signature_of(plan.study.variants[variant].config.model).trained;
      const std::string training = names[variant] + (trained ? fmt::format("-seed{}", seed) : "");
      const std::string name = training + scorings[variant];
      const auto [known, is_new] = run_named.try_emplace(name, plan.runs.size());
      plan.run_of[variant].push_back(known->second);
      if (!is_new) continue;
      plan.runs.push_back({variant, seed, training, plan.store / "runs" / name, plan.store / "jobs" / name,
                           !plan.gallery.empty() && seed == plan.study.seeds[0]});
    }
  }
  return plan;
}

Outcomes read_outcomes(const StudyPlan& plan) {
  Outcomes outcomes{plan.study};
  for (const std::vector<size_t>& of_variant : plan.run_of) {
    std::vector<RunOutcome>& row = outcomes.runs.emplace_back();
    for (size_t i = 0; i < of_variant.size(); ++i) {
      row.push_back(outcome_of(plan, plan.runs[of_variant[i]]));
      row.back().seed = plan.study.seeds[i];
    }
  }
  return outcomes;
}

void fail_if_any_run_failed(const StudyPlan& plan, const Outcomes& outcomes) {
  std::map<size_t, std::string> failures;
  for (size_t variant = 0; variant < plan.run_of.size(); ++variant) {
    for (size_t seed = 0; seed < plan.study.seeds.size(); ++seed) {
      const RunOutcome& outcome = outcomes.runs[variant][seed];
      if (outcome.state == RunState::kFailed) failures[plan.run_of[variant][seed]] = outcome.failure;
    }
  }
  for (size_t run = 0; run < plan.runs.size(); ++run) {
    if (plan.has_failed(plan.runs[run])) failures[run] = failure_of(plan.runs[run]);
  }
  std::string list;
  for (const auto& [run, failure] : failures) list += fmt::format("\n  {}: {}", plan.describe(plan.runs[run]), failure);
  if (failures.empty()) return;
  fail("{} of {} failed; mend the cause and run the study again (the logs are in {}):{}", failures.size(),
       counted(std::ssize(plan.runs), "run"), (plan.store / "jobs").string(), list);
}

std::string failure_of(const PlannedRun& run) {
  constexpr std::string_view kErrorStart = "inkmend: ";
  std::string line, message;
  for (std::ifstream log(run.job_file(".log")); std::getline(log, line);) {
    if (line.starts_with(kErrorStart)) {
      message = line.substr(kErrorStart.size());
    } else if (!message.empty()) {
      message += "\n" + line;
    }
  }
  std::ifstream sign(run.job_file(".failed"));
  if (message.empty() && std::getline(sign, line)) message = "it " + line;
  return message;
}

}  // namespace inkmend
