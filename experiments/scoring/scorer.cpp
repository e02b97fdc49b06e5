#include "experiments/scoring/scorer.h"

#include <algorithm>

#include "data/text/unicode.h"
#include "experiments/scoring/ocr.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

// One version of a page that has a transcript. No box of it is read twice.
class PageReading {
 public:
  PageReading(const Ocr& ocr, const cv::Mat& version, const PagePair& pair)
      : ocr_(ocr), page_(submission_of(version, pair).image), pair_(pair) {}

  // What both methods below need, for a command that takes it in one call.
  void read_all() {
    std::vector<cv::Rect> boxes = transcript_boxes();
    for (const WrittenValue& value : values_with_digits()) boxes.push_back(value.box);
    read(boxes);
  }

  Reading against_transcript(TextFolding folding) {
    std::string text;
    for (const std::string& part : read(transcript_boxes())) text += pair_.form ? part + "\n" : part;
    return {text, score_text(text, *pair_.text, folding)};
  }

  std::string digits() {
    const std::vector<WrittenValue> values = values_with_digits();
    std::vector<cv::Rect> boxes(values.size());
    std::transform(values.begin(), values.end(), boxes.begin(), std::mem_fn(&WrittenValue::box));
    const std::vector<std::string> texts = read(boxes);
    std::string fates;
    for (size_t i = 0; i < values.size(); ++i) fates += fates_of_digits(texts[i], values[i].text);
    return fates;
  }

 private:
  using Corners = std::array<int, 4>;
  static Corners corners(const cv::Rect& box) { return {box.x, box.y, box.br().x, box.br().y}; }
  cv::Rect whole() const { return {{}, page_.size()}; }
  std::vector<cv::Rect> transcript_boxes() const { return pair_.form ? pair_.form->boxes : std::vector{whole()}; }

  std::vector<WrittenValue> values_with_digits() const {
    std::vector<WrittenValue> values =
        pair_.form ? pair_.form->values : std::vector{WrittenValue{whole(), *pair_.text}};
    std::erase_if(values, [](const WrittenValue& value) { return !has_digit(value.text); });
    return values;
  }

  std::vector<std::string> read(const std::vector<cv::Rect>& boxes) {
    std::vector<cv::Mat> unread;
    std::vector<std::string*> places;
    for (const cv::Rect& box : boxes) {
      const auto [place, is_new] = known_.try_emplace(corners(box));
      if (!is_new) continue;
      unread.push_back(page_(box).clone());
      places.push_back(&place->second);
    }
    const std::vector<std::string> fresh = ocr_.read(unread, pair_.name);
    for (size_t i = 0; i < fresh.size(); ++i) *places[i] = fresh[i];
    std::vector<std::string> texts;
    texts.reserve(boxes.size());
    for (const cv::Rect& box : boxes) texts.push_back(known_[corners(box)]);
    return texts;
  }

  const Ocr& ocr_;
  cv::Mat page_;
  const PagePair& pair_;
  std::map<Corners, std::string> known_;
};

}  // namespace

OcrSettings ocr_for_forms(double dpi) {
  return {.engine = {.language = "spa", .dpi = std::max(kLeastOcrDpi, static_cast<int>(dpi))}, .fold = true};
}

void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts) {
  constexpr std::string_view kStartOfTibetanLetter = "\xE0\xBD";  // U+0F40 to U+0F7F
  if (ocr.engine.language != "bod" || !ocr.command.words.empty() ||
      transcripts.find(kStartOfTibetanLetter) != transcripts.npos || collapse_spaces(transcripts).empty())
    return;
  fail(
      "the OCR language is bod, but the transcripts hold no Tibetan letter; name their language, as in "
      "ocr.language=eng "
      "for train (none skips OCR) or --language eng for eval");
}

Scorer::Scorer(InkRule rule, const std::optional<OcrSettings>& ocr) : rule_(rule) {
  if (!ocr) return;
  ocr_ = std::make_shared<Ocr>(*ocr);
  if (ocr->fold) folding_ = TextFolding::kUpperNoAccents;
}

ScoredPage Scorer::score(const PagePair& pair) const {
  const cv::Mat page = submission_of(pair.degraded, pair).image;
  ScoredPage result{pair.name, score_page(page, pair.clean, rule_, pair.form)};
  if (!ocr_ || !pair.text) return result;
  PageReading reading(*ocr_, page, pair);
  reading.read_all();
  result.reading = reading.against_transcript(folding_);
  result.floor = PageReading(*ocr_, pair.clean, pair).against_transcript(folding_);
  result.digits = reading.digits();
  result.changes = compare_digits(*result.digits, *result.digits);
  return result;
}

ScoredPage Scorer::score(const cv::Mat& version, const PagePair& pair, const ScoredPage& scored) const {
  const cv::Mat page = submission_of(version, pair).image;
  ScoredPage result{
      .name = scored.name, .image = score_page(page, pair.clean, rule_, pair.form), .floor = scored.floor};
  if (!ocr_ || !pair.text) return result;
  PageReading reading(*ocr_, page, pair);
  if (scored.digits) reading.read_all();
  result.reading = reading.against_transcript(folding_);
  if (!scored.digits) return result;
  result.digits = reading.digits();
  result.changes = compare_digits(*scored.digits, *result.digits);
  return result;
}

ScoredPage Scorer::baseline(const PagePair& pair) const {
  ScoredPage page{pair.name};
  if (!ocr_ || !pair.text) return page;
  page.floor = PageReading(*ocr_, pair.clean, pair).against_transcript(folding_);
  if (!pair.degraded.empty()) page.digits = PageReading(*ocr_, pair.degraded, pair).digits();
  return page;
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

std::optional<DigitChanges> total_changes(const ScoreSheet& sheet) {
  std::optional<DigitChanges> total;
  for (const ScoredPage& page : sheet) {
    if (page.changes) (total ? *total : total.emplace()) += *page.changes;
  }
  return total;
}

std::vector<AddedScore> added_to(const ScoreSheet& sheet) {
  std::vector<AddedScore> measures = sheet.empty() ? std::vector<AddedScore>{} : sheet.front().added;
  for (AddedScore& measure : measures) measure.value.reset();
  return measures;
}

std::optional<double> added_score(const ScoredPage& page, std::string_view name) {
  for (const AddedScore& score : page.added) {
    if (score.name == name) return score.value;
  }
  return {};
}

Summary summarise(const ScoreSheet& sheet, const AddedScore& measure) {
  std::vector<std::optional<double>> scores;
  for (const ScoredPage& page : sheet) scores.push_back(added_score(page, measure.name));
  return summarise(scores);
}

}  // namespace inkmend
