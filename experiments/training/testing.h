// The end of a run: its test pages are restored and scored.
#pragma once
#include "experiments/config/config.h"
#include "experiments/scoring/added_measures.h"
#include "experiments/scoring/results.h"

namespace inkmend {

// Empty if no page has a transcript, or the config turns OCR off.
std::optional<OcrSettings> ocr_for(const Config& config, const std::vector<PagePair>& pages);

std::vector<cv::Mat> restore_test_pages(Model& model, const Config& config, const std::vector<PagePair>& pages);

// Fills results.input and results.blank. With a `cache` folder, only the first run on these pages computes them.
void score_inputs(const Scorer& scorer, const AddedMeasures& added, const Config& config,
                  const std::vector<PagePair>& pages, const std::filesystem::path& cache, Results& results);

// Then fills results.restored.
void score_restored_pages(const Scorer& scorer, const std::vector<PagePair>& pages,
                          const std::vector<cv::Mat>& restored, Results& results);

}  // namespace inkmend
