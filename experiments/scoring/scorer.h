// Scores pages against their clean versions and transcripts, for both `eval` and `train`.
#pragma once
#include "experiments/scoring/measure_settings.h"
#include "experiments/scoring/score_sheet.h"

namespace inkmend {

// Throws if the language is Tibetan alone, which is the default, and the joined transcripts are in another script.
void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts);

class Ocr;

class Scorer {
 public:
  // Without `ocr`, transcripts are ignored. A missing language or program throws here.
  Scorer(InkRule rule, const std::optional<OcrSettings>& ocr);

  // Scores pair.degraded, in the colour of pair.clean. Threads may call all three at once.
  ScoredPage score(const PagePair& pair) const;
  // Scores another version of a page that `scored` came from, without reading the clean page again.
  ScoredPage score(const cv::Mat& version, const PagePair& pair, const ScoredPage& scored) const;
  // Just what that needs as `scored`. Without pair.degraded, versions get no changes of digits.
  ScoredPage baseline(const PagePair& pair) const;

 private:
  bool reads(const PagePair& pair) const { return ocr_ && pair.text; }
  ScoredPage score_alone(const cv::Mat& version, const PagePair& pair, bool with_digits) const;
  std::optional<Reading> floor_of(const PagePair& pair) const;

  InkRule rule_;
  std::shared_ptr<const Ocr> ocr_;
  TextFolding folding_;
};

}  // namespace inkmend
