#include "experiments/training/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "data/files/atomic_file.h"
#include "experiments/datasets/dataset.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/agreement.h"
#include "experiments/ranks/shares.h"
#include "experiments/report/run_report.h"
#include "experiments/restoration/restorer.h"
#include "experiments/scoring/added_measures.h"
#include "experiments/scoring/ocr.h"
#include "experiments/training/fingerprint.h"
#include "experiments/training/loop.h"
#include "experiments/training/run_folder.h"
#include "experiments/training/testing.h"
#include "kernels/core/error.h"
#include "nn/model_file.h"

namespace inkmend {
namespace {

// Leaves the model with the weights that the run keeps, and describes the training.
Results keep_weights(Model& model, const Config& config, const Checkpoint& last) {
  const int epochs = finished_epochs(last.history, config);
  const bool keeps_best = !last.best_weights.empty();
  const int kept_epoch = keeps_best ? last.history.best_epoch() : epochs;
  if (keeps_best && epochs < config.schedule.epochs)
    say(fmt::format("Stopped early: no better validation loss since epoch {}.", kept_epoch));
  if (keeps_best) say(fmt::format("Keeping the weights of epoch {}.", kept_epoch));
  model.set_weights(keeps_best ? last.best_weights : last.state.weights);
  return {.model = config.model.name,
          .device = last.computed_on,
          .parameters = model.parameter_count(),
          .steps = last.state.step,
          .epochs = epochs,
          .kept_epoch = kept_epoch,
          .train_seconds = last.seconds};
}

// What a method that is not trained has in place of its training: no steps, and a log of none.
Checkpoint skip_training(const Config& config, const std::filesystem::path& path, const Device& device) {
  if (device.group().leads()) MetricsLog(path, config, {}).wait();
  return {.computed_on = device.description()};
}

std::string scoring_of(const Config& config) {
  return fmt::to_string(fmt::join(scoring_parts(config.measures, config.ocr), " "));
}

// The folder's results, if they have all that the config asks for. They may have more.
std::optional<Results> sufficient_results(const RunFolder& folder, const Config& config) {
  if (!std::filesystem::exists(folder.results_file())) return {};
  Results results = read_results(folder.results_file());
  const std::vector<std::string> parts = scoring_parts(config.measures, config.ocr);
  const auto is_there = [&](const std::string& part) { return results.scoring.find(part) != std::string::npos; };
  if (std::all_of(parts.begin(), parts.end(), is_there)) {
    if (std::count(results.scoring.begin(), results.scoring.end(), ' ') + !results.scoring.empty() >
        std::ssize(parts)) {
      say("The run keeps its scores, which come from measures or an ocr.command that this config does not name.");
    }
    return results;
  }
  if (signature_of(config.model).trained && !std::filesystem::exists(folder.path() / kCheckpointName)) {
    fail(
        "{} was scored with other measures or another ocr.command, and lacks the {} that scoring it again needs; use "
        "restore and eval",
        folder.path().string(), kCheckpointName);
  }
  say("The measures or ocr.command have changed, so the run is scored again. Its earlier results are kept.");
  return {};
}

void score_run(const Scorer& scorer, const AddedMeasures& added, const Config& config,
               const std::vector<PagePair>& share, const std::vector<cv::Mat>& restored, const RunOptions& options,
               Group& group, Results& results) {
  results.scoring = scoring_of(config);
  score_inputs(scorer, added, config, share, options.cache, results);
  score_restored_pages(scorer, share, restored, results);
  added.add_to(results.restored, [&](int i) { return submission_of(restored[i], share[i]); });
  for (ScoreSheet* sheet : {&results.input, &results.restored, &results.blank}) *sheet = collect(group, *sheet);
}

// Also refuses an OCR command that cannot start, before any data is made.
AddedMeasures checked_measures(const Config& config, Device& device) {
  if (!config.ocr.command.words.empty()) const Ocr ocr(config.ocr);
  return {config.measures, [&]() -> Device& { return device; }};
}

void require_fitting_data(const Config& config) {
  if (signature_of(config.model).needs_form && config.data.kind != "form") {
    fail("this {} is trained with a blank form, so it needs data.kind=form; see configs/form.yaml", config.model.name);
  }
}

}  // namespace

void check_run(const Config& config) {
  require_fitting_data(config);
  check_dataset(config);
  const DataConfig& data = config.data;
  const bool is_read = data.kind == "form" || (data.kind == "manuscript" && data.manuscript.pages.empty());
  const Scorer scorer(InkRule::kGlobal,
                      is_read && config.ocr.engine.language != "none" ? std::optional(config.ocr) : std::nullopt);
  Device cpu(DeviceKind::Cpu);
  checked_measures(config, cpu);
  if (config.weights.empty()) return;
  Model model(cpu, config.model, config.trainer.seed);
  set_weights_from(config.weights, read_model_file(config.weights).weights, model);
}

Results complete_run(const Config& config, const std::filesystem::path& path, Device& device,
                     const RunOptions& options) {
  require_fitting_data(config);
  Group& group = device.group();
  require_same_config(group, config);
  const AddedMeasures added = checked_measures(config, device);
  require_same(group, "hash of measures and ocr.command", scoring_identity(config.measures, config.ocr));
  std::optional<RunFolder> folder;  // the leader's
  if (group.leads()) folder.emplace(path, config);
  const NamedTensors first_weights = config.weights.empty() ? NamedTensors{} : read_model_file(config.weights).weights;
  const int copies = group.leads() ? group.place().local_ranks : 0;  // the leader loads first, and checks for all
  PairSet pages = leader_first(group, [&] { return load_dataset(config, path, copies); });
  if (pages.packed_form.size() > kMaxFormBytes) {
    fail("data.form is too large for a model file to carry; use fewer of its pages, or a lower data.dpi");
  }
  const Fingerprints inputs{{config.data.kind == "pairs" ? "data.root" : "data", fingerprint(pages)},
                            {"model.weights", fingerprint(first_weights)}};
  for (const auto& [key, content] : inputs) require_same(group, "hash of " + key, content);
  if (folder) folder->check_inputs(inputs);
  const std::optional<Results> earlier = folder ? sufficient_results(*folder, config) : std::nullopt;
  if (leaders_choice(group, earlier && run_is_finished(path, options.keep_pages))) {
    say(fmt::format("{} is already finished.", path.string()));
    return earlier.value_or(Results{});
  }

  const Scorer scorer(InkRule::kGlobal, ocr_for(config, pages.test));
  Model model(device, config.model, config.trainer.seed);
  if (!config.weights.empty()) set_weights_from(config.weights, first_weights, model);
  say(fmt::format("{} with {} parameters; {} training, {} validation and {} test pages.", config.model.name,
                  model.parameter_count(), pages.train.size(), pages.val.size(), pages.test.size()));
  std::optional<TrainingLoop> loop;
  if (model.signature().trained) loop.emplace(model, config, pages);
  RunRecord record = folder ? folder->claim(inputs, device) : RunRecord{};
  const Checkpoint last = loop ? loop->run(path, group.broadcast(record.id), options.checkpoint_seconds)
                               : skip_training(config, path, device);
  loop.reset();  // restoring needs its memory

  Results results = keep_weights(model, config, last);
  const auto write_model = [&] {
    write_file_by_stream(folder->model_file(), [&](std::ostream& out) {
      write_model_file(out, {model.weights(),
                             ModelDescription{config.model, config.trainer.patch, record.config, pages.packed_form}});
    });
  };
  if (folder) write_model();
  const std::vector<PagePair> share = share_of(group, pages.test);
  std::vector<cv::Mat> restored = restore_test_pages(model, config, share);
  // Only another file was missing. The seconds tell this training from one that was done afresh.
  const bool is_scored = leaders_choice(group, earlier && earlier->train_seconds == results.train_seconds);
  if (!is_scored) score_run(scorer, added, config, share, restored, options, group, results);
  restored = collect(group, restored);
  if (!folder) return results;
  if (options.keep_pages) folder->keep_pages(pages.test, restored);
  if (is_scored) {
    results = *earlier;
  } else if (const RunRecord& now = folder->make_way_for_results(); now.config != record.config) {
    record = now;
    write_model();
  }
  const std::string name = std::filesystem::canonical(path).filename().string();
  write_file(folder->report_file(), to_html({name, config, record, last.history, results, pages.test, restored}));
  if (!is_scored) write_results(folder->results_file(), results);
  return results;
}

}  // namespace inkmend
