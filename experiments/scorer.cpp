#include "experiments/scorer.h"

#include "data/parallel.h"
#include "data/transcript.h"
#include "eval/ink.h"
#include "experiments/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// All at once, so that a missing one is found before any page is read.
std::vector<std::optional<std::string>> read_transcripts(const fs::path& source,
                                                         const std::vector<PairLocation>& pairs) {
  std::vector<std::optional<std::string>> texts(pairs.size());
  if (source.empty()) return texts;
  const bool is_folder = fs::is_directory(source);
  if (!is_folder && pairs.size() > 1) {
    fail("{}: is not a folder, and {} pages need a folder with NAME.txt for each", source.string(), pairs.size());
  }
  for (size_t i = 0; i < pairs.size(); ++i) {
    texts[i] = is_folder ? read_transcript_of(source, pairs[i].name) : read_transcript(source);
  }
  return texts;
}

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
  return {scored.name, score_page(page, pair.clean, rule_), read(page, pair), scored.floor};
}

std::optional<Reading> Scorer::read(const cv::Mat& page, const PagePair& pair) const {
  if (!reader_ || !pair.text) return {};
  const std::string text = pair.form ? reader_->read(page, pair.form->boxes) : reader_->read(page);
  return Reading{text, score_text(text, *pair.text, folding_)};
}

ScoreSheet score_files(const fs::path& restored, const fs::path& clean, const fs::path& transcripts, InkRule rule,
                       const OcrSettings& ocr, bool otsu) {
  const std::vector<PairLocation> pairs = match_pairs(restored, clean);
  const std::vector<std::optional<std::string>> texts = read_transcripts(transcripts, pairs);
  std::string joined;
  for (const std::optional<std::string>& text : texts) joined += text.value_or("");
  require_fitting_language(ocr, joined);
  const Scorer scorer(rule, transcripts.empty() ? std::nullopt : std::optional(ocr));
  ScoreSheet sheet(pairs.size());
  Progress progress("pages", std::ssize(pairs));
  for_each_in_parallel(static_cast<int>(pairs.size()), [&](int i) {
    PagePair pair = otsu ? read_pair(pairs[i], Colour::kGrey) : read_in_colour_of_restored(pairs[i]);
    if (otsu) pair.degraded = binarise_by_otsu(pair.degraded);
    pair.text = texts[i];
    sheet[i] = scorer.score(pair);
    progress.advance();
  });
  return sheet;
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
