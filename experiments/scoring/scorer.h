// Scores pages against their clean versions and transcripts, for both `eval` and `train`.
#pragma once
#include "data/pairs.h"
#include "eval/digits.h"
#include "eval/scores.h"
#include "eval/text_reader.h"
#include "eval/text_scores.h"
#include "experiments/scoring/measure_settings.h"

namespace inkmend {

inline constexpr int kLeastOcrDpi = 70;

struct OcrSettings {
  OcrConfig engine{};
  bool fold = false;         // compare in upper case and without Latin accents
  OutsideCommand command{};  // reads in place of the built-in Tesseract
};

// As published: Spanish, folded.
OcrSettings ocr_for_forms(double dpi);

// Throws if the language is Tibetan alone, which is the default, and the joined transcripts are in another script.
void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts);

struct Reading {
  std::string text;
  TextScores scores;
};

// Of a measure that the config adds.
struct AddedScore {
  std::string name;
  bool higher_is_better = true;
  std::optional<double> value{};  // empty if the page is too small for the measure's network
};

struct ScoredPage {
  std::string name;
  PageScores image{};
  std::optional<Reading> reading{}, floor{};  // of this page and of the clean one; only where there is a transcript
  std::optional<std::string> digits{};        // the fate of each; on a form, of those in all its fields
  std::optional<DigitChanges> changes{};      // since the degraded page, where that is known
  std::vector<AddedScore> added{};
};

using ScoreSheet = std::vector<ScoredPage>;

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
  InkRule rule_;
  std::shared_ptr<const Ocr> ocr_;
  TextFolding folding_ = TextFolding::kNone;
};

// Those of kMeasures that apply: the ones for forms only if its pages are forms.
std::vector<Measure> measures_of(const ScoreSheet& sheet);

Summary summarise(const ScoreSheet& sheet, const Measure& measure);

// The sum over the pages' `reading` or `floor`; empty if no page has one.
std::optional<TextScores> total_edits(const ScoreSheet& sheet, std::optional<Reading> ScoredPage::*which);

std::optional<DigitChanges> total_changes(const ScoreSheet& sheet);

// The measures that were added to its pages, without values.
std::vector<AddedScore> added_to(const ScoreSheet& sheet);
std::optional<double> added_score(const ScoredPage& page, std::string_view name);
Summary summarise(const ScoreSheet& sheet, const AddedScore& measure);

}  // namespace inkmend
