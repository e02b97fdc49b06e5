#include "experiments/training/run.h"

#include <fmt/core.h>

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
#include "experiments/training/rehearsal.h"
#include "experiments/training/rescoring.h"
#include "experiments/training/testing.h"
#include "kernels/core/error.h"
#include "nn/model_file.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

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

// The stages of a run, which all ranks go through together.
class Run {
 public:
  // Locks the folder and loads the data. Throws if the ranks, or the folder's run, have another config or other inputs.
  Run(const Config& config, const fs::path& path, Device& device, const RunOptions& options)
      : config_(config), path_(path), options_(options), device_(device), added_(checked_measures(config, device)) {
    require_same(group_, "hash of measures and ocr.command", scoring_identity(config.measures, config.ocr));
    if (group_.leads()) folder_.emplace(path, config, options.config_file);
    if (leaders_choice(group_, !fs::exists(path / kResultsName))) rehearse_training(config, device);
    load_inputs();
    if (!folder_) return;
    folder_->check_inputs(inputs_);
    earlier_ = sufficient_results(*folder_, config);
  }

  Results complete() {
    if (leaders_choice(group_, is_finished())) {
      say(fmt::format("{} is already finished.", path_.string()));
      return earlier_.value_or(Results{});
    }
    const Scorer scorer(InkRule::kGlobal, ocr_for(config_, pages_.test));
    Model model(device_, config_.model, config_.trainer.seed);
    if (!config_.weights.empty()) set_weights_from(config_.weights, first_weights_, model);
    const Checkpoint last = train(model);
    Results results = keep_weights(model, config_, last);
    drop_results_of_other_training(results);
    write_model(model);

    const std::vector<PagePair> share = share_of(group_, pages_.test);
    const std::vector<cv::Mat> restored = restore_test_pages(model, config_, share);
    if (!leaders_choice(group_, earlier_.has_value())) score(scorer, share, restored, results);
    write_ending(model, last.history, collect(group_, restored), results);
    return earlier_.value_or(results);
  }

 private:
  void load_inputs() {
    if (!config_.weights.empty()) first_weights_ = read_model_file(config_.weights).weights;
    const int copies = group_.leads() ? group_.place().local_ranks : 0;  // the leader loads first, and checks for all
    pages_ = leader_first(group_, [&] { return load_dataset(config_, path_, copies); });
    if (pages_.packed_form.size() > kMaxFormBytes) {
      fail("data.form is too large for a model file to carry; use fewer of its pages, or a lower data.dpi");
    }
    inputs_ = {{config_.data.kind == "pairs" ? "data.root" : "data", fingerprint(pages_)},
               {"model.weights", fingerprint(first_weights_)}};
    for (const auto& [key, content] : inputs_) require_same(group_, "hash of " + key, content);
  }

  bool is_finished() const {
    if (!earlier_ || !run_is_finished(path_, options_.keep_pages)) return false;
    try {
      if (read_model_file(path_ / kModelName).description) return true;
      fail("{}: is not this run's model", (path_ / kModelName).string());
    } catch (const std::runtime_error& error) {
      fail("{}\nPut back a good copy, or delete it and it is made again.", error.what());
    }
  }

  Checkpoint train(Model& model) {
    say(fmt::format("{} with {} parameters; {} training, {} validation and {} test pages.", config_.model.name,
                    model.parameter_count(), pages_.train.size(), pages_.val.size(), pages_.test.size()));
    std::optional<TrainingLoop> loop;  // before the claim, so that a model that does not fit leaves the folder free
    if (model.signature().trained) loop.emplace(model, config_, pages_);
    if (folder_) folder_->claim(inputs_, device_);
    if (loop)
      return loop->run(path_, group_.broadcast(folder_ ? folder_->record().id : ""), options_.checkpoint_seconds);
    if (folder_) MetricsLog(path_, config_, {}).wait();
    return {.computed_on = device_.description()};
  }

  // After the checkpoint was deleted. The seconds tell the trainings apart.
  void drop_results_of_other_training(const Results& results) {
    if (!folder_ || !earlier_ || earlier_->train_seconds == results.train_seconds) return;
    folder_->set_results_aside();
    earlier_.reset();
  }

  void write_model(const Model& model) const {
    if (!folder_) return;
    const ModelDescription description{config_.model, config_.trainer.patch, folder_->record().config,
                                       pages_.packed_form};
    write_file_by_stream(folder_->model_file(), [&](std::ostream& out) {
      write_model_file(out, {model.weights(), description});
    });
  }

  void score(const Scorer& scorer, const std::vector<PagePair>& share, const std::vector<cv::Mat>& restored,
             Results& results) const {
    results.scoring = scoring_text(scoring_parts(config_.measures, config_.ocr));
    score_inputs(scorer, added_, config_, share, options_.cache, results);
    score_restored_pages(scorer, share, restored, results);
    added_.add_to(results.restored, [&](int i) { return submission_of(restored[i], share[i]); });
    for (ScoreSheet* sheet : {&results.input, &results.restored, &results.blank}) *sheet = collect(group_, *sheet);
  }

  // The results come last, since they mark the run as finished.
  void write_ending(const Model& model, const History& history, const std::vector<cv::Mat>& restored,
                    const Results& results) {
    if (!folder_) return;
    if (options_.keep_pages) folder_->keep_pages(pages_.test, restored);
    if (!earlier_ && folder_->set_results_aside()) write_model(model);  // whose config names the measures
    const std::string name = fs::canonical(path_).filename().string();
    write_file(folder_->report_file(),
               to_html({name, config_, folder_->record(), history, earlier_.value_or(results), pages_.test, restored}));
    if (!earlier_) write_results(folder_->results_file(), results);
  }

  const Config& config_;
  const fs::path& path_;
  const RunOptions& options_;
  Device& device_;
  Group& group_ = device_.group();
  AddedMeasures added_;
  NamedTensors first_weights_;
  PairSet pages_;
  Fingerprints inputs_;
  std::optional<RunFolder> folder_;  // the leader's
  std::optional<Results> earlier_;   // the leader's, if they will do
};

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
  require_same_config(device.group(), config);
  return Run(config, path, device, options).complete();
}

}  // namespace inkmend
