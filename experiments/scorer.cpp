#include "experiments/scorer.h"

#include <algorithm>

#include "data/parallel.h"
#include "data/transcript.h"
#include "eval/ink.h"
#include "experiments/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// A grey model is trained and scored against grey clean pages, however those are stored.
PagePair read_in_colour_of_restored(const PairLocation& where) {
  const PagePair pair = read_pair(where, Colour::kAsStored);
  const bool widened = convert_colour(pair.degraded, Colour::kAsStored).channels() < pair.degraded.channels();
  return widened ? read_pair(where, Colour::kGrey) : pair;
}

}  // namespace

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

std::vector<std::string> read_transcripts(const fs::path& source, const std::vector<std::string>& names,
                                          const OcrSettings& ocr) {
  const bool is_folder = fs::is_directory(source);
  if (!is_folder && names.size() > 1) {
    fail("{}: is not a folder, and {} pages need a folder with NAME.txt for each", source.string(), names.size());
  }
  std::vector<std::string> texts;
  std::string joined;
  for (const std::string& name : names) {
    joined += texts.emplace_back(is_folder ? read_transcript_of(source, name) : read_transcript(source));
  }
  require_fitting_language(ocr, joined);
  return texts;
}

ScoreSheet score_files(const fs::path& restored, const fs::path& clean, const fs::path& transcripts, InkRule rule,
                       const OcrSettings& ocr, bool otsu) {
  const std::vector<PairLocation> pairs = match_pairs(restored, clean);
  std::vector<std::string> names, texts;
  for (const PairLocation& pair : pairs) names.push_back(pair.name);
  if (!transcripts.empty()) texts = read_transcripts(transcripts, names, ocr);
  const Scorer scorer(rule, transcripts.empty() ? std::nullopt : std::optional(ocr));
  ScoreSheet sheet(pairs.size());
  Progress progress("pages", std::ssize(pairs));
  for_each_in_parallel(static_cast<int>(pairs.size()), [&](int i) {
    PagePair pair = otsu ? read_pair(pairs[i], Colour::kGrey) : read_in_colour_of_restored(pairs[i]);
    if (otsu) pair.degraded = binarise_by_otsu(pair.degraded);
    if (!texts.empty()) pair.text = texts[i];
    sheet[i] = scorer.score(pair);
    progress.advance();
  });
  return sheet;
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
