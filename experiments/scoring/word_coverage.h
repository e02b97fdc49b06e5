// How much of a transcript OCR finds on real scans, which have no clean version.
#pragma once
#include "experiments/scoring/measure_settings.h"
#include "experiments/scoring/score_table.h"

namespace inkmend {

struct CoveredPage {
  std::string name, read;
  Coverage coverage;
};

// `pages` and `transcripts` are two folders paired by name, or two files.
std::vector<CoveredPage> measure_coverage(const std::filesystem::path& pages, const std::filesystem::path& transcripts,
                                          const OcrSettings& ocr);

// Each page's share, and that of all their words together.
ScoreTable tabulate(const std::vector<CoveredPage>& pages);
std::string to_json_text(const std::vector<CoveredPage>& pages);

}  // namespace inkmend
