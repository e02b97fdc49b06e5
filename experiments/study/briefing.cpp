#include "experiments/study/briefing.h"

#include <algorithm>
#include <set>

#include "experiments/cost.h"
#include "experiments/datasets/dataset.h"
#include "experiments/process/progress.h"
#include "experiments/training/run.h"
#include "experiments/training/testing.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

// Variants that differ only in how they train have the same pages and pass the same checks, which take up to a second.
std::string all_but_training(const Config& config) {
  auto entries = entries_of(config);
  std::erase_if(entries, [](const auto& entry) { return entry.first.starts_with("train."); });
  return emit_entries(entries);
}

// Times variants until it has spent a few seconds. Later ones are scaled by their arithmetic from one that was timed.
class Estimator {
 public:
  explicit Estimator(Device& device) : device_(device) {}

  double seconds_of(const Config& config) {
    constexpr double kSecondsInAll = 5, kSecondsForOne = 0.2;
    constexpr double kValidationCost = 1.0 / 3;  // of a batch, in steps
    if (!signature_of(config.model).trained) return 0;
    const double pixel_flops = size_of(config).pixel_flops, patch = config.trainer.patch;
    const double step_flops = pixel_flops * patch * patch * config.trainer.batch;
    const TestPages& pages = test_pages_of(config);
    const double page_flops = pixel_flops * pages.size.area();
    if (last_.empty() || spent_.seconds() < kSecondsInAll) {
      const Pace pace = measure_pace(config, device_, kSecondsForOne);
      rates_[last_ = config.model.name] = {pace.step_seconds / step_flops, pace.page_seconds / page_flops};
    }
    const Rates rates = rates_.at(rates_.contains(config.model.name) ? config.model.name : last_);
    const Schedule& schedule = config.schedule;
    const double steps = schedule.epochs * (schedule.steps_per_epoch + kValidationCost * schedule.val_batches);
    return steps * step_flops * rates.training + pages.count * page_flops * rates.restoring;
  }

 private:
  struct Rates {
    double training, restoring;  // seconds for each operation of the forward pass
  };

  struct TestPages {
    cv::Size size;
    int count;
  };

  const TestPages& test_pages_of(const Config& config) {
    const std::string key = all_but_training(config);
    if (!test_pages_.contains(key)) test_pages_[key] = {page_size_of(config), check_dataset(config)};
    return test_pages_.at(key);
  }

  Device& device_;
  Stopwatch spent_;
  std::map<std::string, Rates> rates_;
  std::map<std::string, TestPages> test_pages_;
  std::string last_;
};

}  // namespace

void check_study(const Study& study) {
  std::set<std::pair<std::filesystem::path, std::string>> pairs_read;
  std::set<std::string> checked;
  for (const Variant& variant : study.variants) {
    const Config& config = variant.config;
    if (!checked.insert(all_but_training(config)).second) continue;
    try {
      check_run(config);
      // Only the pages show whether they have transcripts, and in which script.
      if (config.data.kind == "pairs" && pairs_read.emplace(config.data.root, config.ocr.engine.language).second) {
        const Scorer scorer(InkRule::kGlobal, ocr_for(config, load_test_pages(config)));
      }
    } catch (const std::runtime_error& error) {
      fail("variant \"{}\": {}", variant.name, error.what());
    }
  }
}

std::string describe_plan(const StudyPlan& plan) {
  const Study& study = plan.study;
  const std::vector<PlannedRun> remaining = plan.runs_with_work();
  std::vector<int> to_do(study.variants.size());
  for (const PlannedRun& run : remaining) ++to_do[run.variant];
  ScoreTable table{{{"variant", "model", "parameters", "steps", "runs to do"}}, {}};
  for (size_t i = 0; i < study.variants.size(); ++i) {
    const Config& config = study.variants[i].config;
    const size_t first = plan.runs[plan.run_of[i][0]].variant;
    const bool trained = signature_of(config.model).trained;
    table.rows.push_back({study.variants[i].name, config.model.name, std::to_string(size_of(config).parameters),
                          std::to_string(trained ? config.schedule.steps() : 0),
                          first == i ? std::to_string(to_do[i]) : "same as " + study.variants[first].name});
  }
  return fmt::format("{}{}: {} with {} need {} on {}; {} to do.\n{}", study.title, study.small ? " (small scale)" : "",
                     counted(std::ssize(study.variants), "variant"), counted(std::ssize(study.seeds), "seed"),
                     counted(std::ssize(plan.runs), "run"), counted(static_cast<int64_t>(plan.datasets), "dataset"),
                     remaining.size(), to_plain_text(table));
}

double estimate_seconds(const StudyPlan& plan, Device& device) {
  std::map<size_t, int> runs_of_variant;
  for (const PlannedRun& run : plan.runs_with_work()) {
    if (plan.state_of(run) != RunState::kFinished) ++runs_of_variant[run.variant];
  }
  Estimator estimator(device);
  double seconds = 0;
  for (const auto& [variant, runs] : runs_of_variant) {
    try {
      seconds += runs * estimator.seconds_of(plan.study.variants[variant].config);
    } catch (const std::runtime_error& error) {
      warn(fmt::format("\"{}\" could not be timed, and will probably fail: {}", plan.study.variants[variant].name,
                       error.what()));
    }
  }
  return seconds;
}

}  // namespace inkmend
