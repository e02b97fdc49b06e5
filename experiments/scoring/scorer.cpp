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

void require_fitting_language(const OcrSettings& ocr, std::string_view transcripts) {
  constexpr std::string_view kStartOfTibetanLetter = "\xE0\xBD";  // U+0F40 to U+0F7F
  if (ocr.engine.language != "bod" || !ocr.command.words.empty() ||
      transcripts.find(kStartOfTibetanLetter) != transcripts.npos || collapse_spaces(transcripts).empty())
    return;
  fail(
      "the OCR language is bod, but the transcripts hold no Tibetan letter; name their language, as in "
      "ocr.language=eng for train (none skips OCR) or --language eng for eval");
}

Scorer::Scorer(InkRule rule, const std::optional<OcrSettings>& ocr)
    : rule_(rule), ocr_(ocr ? std::make_shared<Ocr>(*ocr) : nullptr), folding_(ocr.value_or(OcrSettings{}).folding()) {}

ScoredPage Scorer::score(const PagePair& pair) const {
  ScoredPage result = score_alone(pair.degraded, pair, true);
  result.floor = floor_of(pair);
  if (result.digits) result.changes = compare_digits(*result.digits, *result.digits);
  return result;
}

ScoredPage Scorer::score(const cv::Mat& version, const PagePair& pair, const ScoredPage& scored) const {
  ScoredPage result = score_alone(version, pair, scored.digits.has_value());
  result.floor = scored.floor;
  if (result.digits) result.changes = compare_digits(*scored.digits, *result.digits);
  return result;
}

ScoredPage Scorer::baseline(const PagePair& pair) const {
  ScoredPage page{.name = pair.name, .floor = floor_of(pair)};
  if (reads(pair) && !pair.degraded.empty()) page.digits = PageReading(*ocr_, pair.degraded, pair).digits();
  return page;
}

ScoredPage Scorer::score_alone(const cv::Mat& version, const PagePair& pair, bool with_digits) const {
  const cv::Mat page = submission_of(version, pair).image;
  ScoredPage result{pair.name, score_page(page, pair.clean, rule_, pair.form)};
  if (!reads(pair)) return result;
  PageReading reading(*ocr_, page, pair);
  if (with_digits) {
    reading.read_all();
    result.digits = reading.digits();
  }
  result.reading = reading.against_transcript(folding_);
  return result;
}

std::optional<Reading> Scorer::floor_of(const PagePair& pair) const {
  if (!reads(pair)) return {};
  return PageReading(*ocr_, pair.clean, pair).against_transcript(folding_);
}

}  // namespace inkmend
