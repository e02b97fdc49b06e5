// Scores pages against their clean versions and transcripts, for both `eval` and `train`.
#pragma once
#include "data/pairs.h"
#include "eval/scores.h"
#include "eval/text_reader.h"
#include "eval/text_scores.h"

namespace inkmend {

inline constexpr int kLeastOcrDpi = 70;

struct OcrSettings {
  OcrConfig engine{};
  bool fold = false;  // compare in upper case and without Latin accents
};

// As published: Spanish, folded.
OcrSettings ocr_for_forms(double dpi);

// Throws if the language is Tibetan alone, which is the default, and the joined transcripts are in another script.
void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts);

struct Reading {
  std::string text;
  TextScores scores;
};

struct ScoredPage {
  std::string name;
  PageScores image{};
  std::optional<Reading> reading{}, floor{};  // of this page and of the clean one; only where there is a transcript
};

using ScoreSheet = std::vector<ScoredPage>;

class Scorer {
 public:
  // Without `ocr`, transcripts are ignored. A missing language throws here.
  Scorer(InkRule rule, const std::optional<OcrSettings>& ocr);

  // Scores pair.degraded, in the colour of pair.clean. Threads may call both at once.
  ScoredPage score(const PagePair& pair) const;
  // Scores another version of a page that `scored` came from, without reading the clean page again.
  ScoredPage score(const cv::Mat& version, const PagePair& pair, const ScoredPage& scored) const;

 private:
  std::optional<Reading> read(const cv::Mat& page, const PagePair& pair) const;

  InkRule rule_;
  std::optional<TextReader> reader_;
  TextFolding folding_ = TextFolding::kNone;
};

// Those of kMeasures that apply: the ones for forms only if its pages are forms.
std::vector<Measure> measures_of(const ScoreSheet& sheet);

Summary summarise(const ScoreSheet& sheet, const Measure& measure);

// The sum over the pages' `reading` or `floor`; empty if no page has one.
std::optional<TextScores> total_edits(const ScoreSheet& sheet, std::optional<Reading> ScoredPage::*which);

}  // namespace inkmend
