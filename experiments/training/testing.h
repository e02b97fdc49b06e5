// The end of a run: its test pages are restored and scored.
#pragma once
#include "experiments/config/config.h"
#include "experiments/results.h"

namespace inkmend {

// Empty if no page has a transcript, or the config turns OCR off.
std::optional<OcrSettings> ocr_for(const Config& config, const std::vector<PagePair>& pages);

std::vector<cv::Mat> restore_test_pages(Model& model, const Config& config, const std::vector<PagePair>& pages);

void score_test_pages(const Scorer& scorer, const std::vector<PagePair>& pages, const std::vector<cv::Mat>& restored,
                      Results& results);

}  // namespace inkmend
