#include "experiments/training/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "data/atomic_file.h"
#include "data/parallel.h"
#include "experiments/dataset.h"
#include "experiments/progress.h"
#include "experiments/report/run_report.h"
#include "experiments/restoration/restorer.h"
#include "experiments/training/fingerprint.h"
#include "experiments/training/loop.h"
#include "experiments/training/run_folder.h"
#include "nn/model_file.h"

namespace inkmend {
namespace {

std::optional<OcrSettings> ocr_for(const Config& config, const std::vector<PagePair>& pages) {
  const bool has_text =
      std::any_of(pages.begin(), pages.end(), [](const PagePair& page) { return page.text.has_value(); });
  if (!has_text || config.ocr.engine.language == "none") return {};
  std::string transcripts;
  for (const PagePair& page : pages) transcripts += page.text.value_or("");
  require_fitting_language(config.ocr, transcripts);
  say(fmt::format("The test pages have transcripts, and will be read in ocr.language {}.", config.ocr.engine.language));
  return config.ocr;
}

std::vector<cv::Mat> restore_pages(Model& model, int tile, const std::vector<PagePair>& pages) {
  std::vector<cv::Mat> restored;
  Restorer restorer(model, tile);
  Progress progress("test pages restored", std::ssize(pages));
  for (const PagePair& page : pages) {
    restored.push_back(restorer.restore(page.degraded));
    progress.advance();
  }
  return restored;
}

void score_pages(const Scorer& scorer, const std::vector<PagePair>& pages, const std::vector<cv::Mat>& restored,
                 Results& results) {
  results.input.resize(pages.size());
  results.restored.resize(pages.size());
  Progress progress("test pages scored", std::ssize(pages));
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) {
    results.input[i] = scorer.score(pages[i]);
    results.restored[i] = scorer.score(restored[i], pages[i], results.input[i]);
    progress.advance();
  });
}

// Leaves the model with the weights that the run keeps, and describes the training.
Results keep_weights(Model& model, const Config& config, const Checkpoint& last) {
  const int epochs = finished_epochs(last.history, config);
  const bool keeps_best = !last.best_weights.empty();
  const int kept_epoch = keeps_best ? last.history.best_epoch() : epochs;
  if (epochs < config.schedule.epochs)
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

}  // namespace

Results complete_run(const Config& config, const std::filesystem::path& path, Device& device,
                     const RunOptions& options) {
  require_page_model(config.model);
  RunFolder folder(path, config);
  const NamedTensors first_weights = config.weights.empty() ? NamedTensors{} : read_model_file(config.weights).weights;
  const PairSet pages = load_dataset(config, path);
  const Fingerprints inputs{{config.data.kind == "pairs" ? "data.root" : "data", fingerprint(pages)},
                            {"model.weights", fingerprint(first_weights)}};
  folder.check_inputs(inputs);
  if (folder.is_finished()) {
    say(fmt::format("{} is already finished.", path.string()));
    return read_results(folder.results_file());
  }

  const Scorer scorer(InkRule::kGlobal, ocr_for(config, pages.test));
  Model model(device, config.model, config.trainer.seed);
  if (!config.weights.empty()) set_weights_from(config.weights, first_weights, model);
  say(fmt::format("{} with {} parameters; {} training, {} validation and {} test pages.", config.model.name,
                  model.parameter_count(), pages.train.size(), pages.val.size(), pages.test.size()));
  std::optional<TrainingLoop> loop(std::in_place, model, config, pages);
  const RunRecord& record = folder.claim(inputs, device);
  const Checkpoint last = loop->run(path, record.id, options.checkpoint_seconds);
  loop.reset();  // restoring needs its memory

  Results results = keep_weights(model, config, last);
  write_file_by_stream(folder.model_file(), [&](std::ostream& out) {
    write_model_file(out, {model.weights(), ModelDescription{config.model, config.trainer.patch, record.config}});
  });
  const std::vector<cv::Mat> restored = restore_pages(model, config.trainer.patch, pages.test);
  score_pages(scorer, pages.test, restored, results);
  const std::string name = std::filesystem::canonical(path).filename().string();
  write_file(folder.report_file(), to_html({name, config, record, last.history, results, pages.test, restored}));
  write_results(folder.results_file(), results);
  return results;
}

}  // namespace inkmend
