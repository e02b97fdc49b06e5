#include "experiments/training/testing.h"

#include <fmt/core.h>

#include <algorithm>

#include "data/parallel.h"
#include "experiments/files/file_lock.h"
#include "experiments/process/environment.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/form_job.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

void score_inputs(const Scorer& scorer, const std::vector<PagePair>& pages, Results& results) {
  results.input.resize(pages.size());
  results.blank.resize(!pages.empty() && pages.front().form ? pages.size() : 0);
  Progress progress("test pages scored", std::ssize(pages));
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) {
    const PagePair& page = pages[i];
    results.input[i] = scorer.score(page);
    if (page.form)
      results.blank[i] = {page.name, score_page(page.form->blank, page.clean, InkRule::kGlobal, page.form)};
    progress.advance();
  });
}

std::string scoring_key(const Config& config, const std::vector<PagePair>& pages) {
  Hash hash;
  hash.add(fingerprint(PairSet{{}, {}, pages}));
  for (const auto& [key, entry] : entries_of(config)) {
    if (key != "seed" && !key.starts_with("model.") && !key.starts_with("train.")) hash.add(key + " " + entry.text);
  }
  hash.add(inkmend_version() + tesseract_version() + scoring_identity(config.measures, config.ocr));
  return hash.hex();
}

}  // namespace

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

std::vector<cv::Mat> restore_test_pages(Model& model, const Config& config, const std::vector<PagePair>& pages) {
  std::vector<cv::Mat> restored(pages.size());
  Restorer restorer(model, config.trainer.patch);
  const FormMethod method{model.signature(), config.exact_fusion};
  restore_each(restorer, pages.size(),
               {.unit = "test pages restored",
                .in_parallel = true,
                .start =
                    [&](size_t i) {
                      const PagePair& page = pages[i];
                      if (!page.form) return PageJob{page.degraded, page.dpi};
                      return form_job({page.degraded, page.form->blank, page.form->mask, page.dpi}, method);
                    },
                .deliver = [&](size_t i, const Page& page) { restored[i] = page.pixels; }});
  return restored;
}

void score_inputs(const Scorer& scorer, const AddedMeasures& added, const Config& config,
                  const std::vector<PagePair>& pages, const std::filesystem::path& cache, Results& results) {
  const auto score = [&](Results& into) {
    score_inputs(scorer, pages, into);
    added.add_to(into.input, [&](int i) { return submission_of(pages[i].degraded, pages[i]); });
  };
  if (cache.empty()) return score(results);
  const std::filesystem::path file = cache / (scoring_key(config, pages) + ".json");
  FileLock lock(cache / ("." + file.filename().string() + ".lock"));
  lock.lock();
  if (!std::filesystem::exists(file)) {
    Results inputs;
    score(inputs);
    write_results(file, inputs);
  }
  Results inputs = read_results(file);
  if (inputs.input.size() != pages.size() || !inputs.restored.empty()) {
    fail("{}: does not hold the scores of these pages; delete it, and they are scored again", file.string());
  }
  results.input = std::move(inputs.input);
  results.blank = std::move(inputs.blank);
}

void score_restored_pages(const Scorer& scorer, const std::vector<PagePair>& pages,
                          const std::vector<cv::Mat>& restored, Results& results) {
  results.restored.resize(pages.size());
  Progress progress("restored pages scored", std::ssize(pages));
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) {
    results.restored[i] = scorer.score(restored[i], pages[i], results.input[i]);
    progress.advance();
  });
}

}  // namespace inkmend
