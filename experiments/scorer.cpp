#include "experiments/scorer.h"

#include <algorithm>

#include "data/transcript.h"
#include "kernels/core/error.h"

namespace inkmend {
OcrSettings ocr_for_forms(double dpi) {
  return {.engine = {.language = "spa", .dpi = std::max(kLeastOcrDpi, static_cast<int>(dpi))}, .fold = true};
}

void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts) {
  constexpr std::string_view kStartOfTibetanLetter = "\xE0\xBD";  // U+0F40 to U+0F7F
  if (ocr.engine.language != "bod" || transcripts.find(kStartOfTibetanLetter) != transcripts.npos ||
      collapse_spaces(transcripts).empty())
    return;
  fail(
      "the OCR language is bod, but the transcripts hold no Tibetan letter; name their language, as in "
      "ocr.language=eng "
      "for train (none skips OCR) or --language eng for eval");
}

Scorer::Scorer(InkRule rule, const std::optional<OcrSettings>& ocr) : rule_(rule) {
  if (!ocr) return;
  reader_.emplace(ocr->engine);
  if (ocr->fold) folding_ = TextFolding::kUpperNoAccents;
}

ScoredPage Scorer::score(const PagePair& pair) const {
  return score(pair.degraded, pair, {.name = pair.name, .floor = read(pair.clean, pair)});
}

ScoredPage Scorer::score(const cv::Mat& version, const PagePair& pair, const ScoredPage& scored) const {
  const cv::Mat page = convert_colour(version, colour_for_channels(pair.clean.channels()));
  return {scored.name, score_page(page, pair.clean, rule_, pair.form), read(page, pair), scored.floor};
}

std::optional<Reading> Scorer::read(const cv::Mat& page, const PagePair& pair) const {
  if (!reader_ || !pair.text) return {};
  const std::string text = pair.form ? reader_->read(page, pair.form->boxes) : reader_->read(page);
  return Reading{text, score_text(text, *pair.text, folding_)};
}

std::vector<Measure> measures_of(const ScoreSheet& sheet) {
  std::vector<Measure> measures(kMeasures.begin(), kMeasures.end());
  const auto is_form = [](const ScoredPage& page) { return page.image.false_ink.has_value(); };
  if (std::none_of(sheet.begin(), sheet.end(), is_form)) {
    std::erase_if(measures, [](const Measure& measure) { return measure.only_on_forms; });
  }
  return measures;
}

Summary summarise(const ScoreSheet& sheet, const Measure& measure) {
  std::vector<PageScores> scores;
  for (const ScoredPage& page : sheet) scores.push_back(page.image);
  return summarise(scores, measure);
}

std::optional<TextScores> total_edits(const ScoreSheet& sheet, std::optional<Reading> ScoredPage::*which) {
  std::optional<TextScores> total;
  for (const ScoredPage& page : sheet) {
    if (const std::optional<Reading>& reading = page.*which) (total ? *total : total.emplace()) += reading->scores;
  }
  return total;
}

}  // namespace inkmend
