#include "experiments/doubt/field_reader.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include <glib.h>

#include "data/forms/synthesis/vocabulary.h"
#include "data/geometry.h"
#include "eval/text_scores.h"
#include "experiments/doubt/surroundings.h"

namespace inkmend {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Each errs in its own way, so that a reading on which they agree is seldom wrong.
std::vector<Words> read_in_several_ways(const FieldInk& ink, const Field& field, const WordReader& reader, double dpi) {
  const cv::Mat restored = ink.line_of(ink.restored), scan = ink.line_of(ink.scan), both = 0.5 * restored + 0.5 * scan;
  const Layout usual = ink.cells > 0 ? Layout::kLine : Layout::kBlock;
  const auto read = [&](const cv::Mat& line, Layout layout, double widening = 1, double heightening = 1) {
    const int beside = cvRound(10 * ink.scale), above = layout == Layout::kRawLine ? line.rows / 4 : beside;
    cv::Mat framed;
    cv::copyMakeBorder(line, framed, above, above, beside, beside, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 255);
    cv::resize(framed, framed, {}, widening, heightening, cv::INTER_CUBIC);
    return reader.read({framed, dpi}, layout);
  };
  return {read(restored, usual),   read(scan, usual),          read(both, usual),
          read(both, usual, 1.25), read(both, usual, 1, 1.25), read(scan, field.multiline ? usual : Layout::kRawLine)};
}

// The one that needs the fewest edits to become the others, of which the surer count for more.
const Words& consensus_of(const std::vector<Words>& readings) {
  const auto cost = [&](const Words& reading) {
    if (reading.text.empty()) return HUGE_VAL;
    double edits = -0.01 * reading.confidence;
    for (const Words& other : readings) {
      if (other.text.empty()) continue;
      const Edits between = score_text(essence_of(reading.text), essence_of(other.text)).characters;
      edits += static_cast<double>(between.total()) * (0.5 + other.confidence);
    }
    return edits;
  };
  std::vector<double> costs(readings.size());
  std::transform(readings.begin(), readings.end(), costs.begin(), cost);
  return readings[std::min_element(costs.begin(), costs.end()) - costs.begin()];
}

double count_among(std::string_view text, std::string_view letters) {
  return static_cast<double>(
      std::count_if(text.begin(), text.end(), [&](char c) { return letters.find(c) != letters.npos; }));
}

bool fits(const std::string& essence, const Field& field, const FieldInk& ink) {
  using enum Holds;
  constexpr Holds kNumbers[] = {kIdentifier, kCheckDigit, kDate,     kYear,  kMonth, kDay,
                                kAmount,     kTotal,      kPostcode, kPhone, kNumber};
  const Holds holds = what_it_holds(field);
  if (ink.cells > 0 && g_utf8_strlen(essence.c_str(), -1) != ink.count_cells()) return false;
  if (holds == kEmail) return count_among(essence, "@") == 1;
  return std::count(std::begin(kNumbers), std::end(kNumbers), holds) == 0 ||
         essence.find_first_not_of("0123456789.,:/-+$()") == essence.npos;
}

// Tesseract's confidences crowd near 1.
double sureness(const Words& reading) { return -std::log(1.002 - reading.confidence); }

FieldValue read_writing(const FieldInk& ink, const Surroundings& around, const Field& field, const WordReader& reader,
                        double dpi) {
  const std::vector<Words> readings = read_in_several_ways(ink, field, reader, dpi);
  const Words& best = consensus_of(readings);
  const std::string essence = essence_of(best.text);
  double support = 0;
  for (const Words& reading : readings) support += essence_of(reading.text) == essence ? sureness(reading) : 0;
  const auto is_mark = [](char letter) { return std::ispunct(static_cast<unsigned char>(letter)) != 0; };
  const bool is_number = count_among(essence, kDigits) == static_cast<double>(essence.size());
  return {.field = field,
          .text = ink.cells > 0 && is_number ? essence : best.text,
          .ocr_confidence = best.confidence,
          .signals = {{"written", 1},
                      {"sureness", sureness(best)},
                      {"support", support / static_cast<double>(readings.size())},
                      {"misfit", essence.empty() || !fits(essence, field, ink) || around.continues(ink)},
                      {"ragged", essence.empty() || is_mark(essence.front()) || is_mark(essence.back())},
                      {"dots", ink.count_dots() != count_among(essence, ".,:;")},
                      {"digits", std::log1p(count_among(essence, kDigits))}}};
}

FieldValue read_nothing(const FieldInk& ink, const Surroundings& around, const Field& field, const cv::Rect& inside) {
  constexpr int kFaintest = 215;
  const double area = cv::countNonZero(ink.restored(inside) < kFaintest) / (ink.scale * ink.scale);
  FieldValue value{.field = field, .signals = {{"empty", 1}, {"traces", std::log1p(area + around.stray_area())}}};
  if (field.kind == FieldKind::kCheck && around.is_encircled()) value.signals["misfit"] = 1;
  return value;
}

FieldValue read_check_box(const FieldInk& ink, const Surroundings& around, const Field& field) {
  constexpr double kLeastTick = 0.05;  // of the box
  const int frame = std::min(ink.box.width, ink.box.height) / 10;
  const cv::Rect inside = widened(ink.box, -frame, -frame);
  const double area = cv::countNonZero(ink.ink(inside));
  if (area < kLeastTick * inside.area()) return read_nothing(ink, around, field, inside);
  return {.field = field, .text = "X", .signals = {{"ticked", 1}, {"around", 1 - area / cv::countNonZero(ink.ink)}}};
}

}  // namespace

FieldValue read_field(const FilledPage& page, const Field& field, const WordReader& reader,
                      std::span<const Field> fields) {
  const FieldInk ink(page, field);
  const Surroundings around(page, field, fields);
  FieldValue value = field.kind == FieldKind::kCheck     ? read_check_box(ink, around, field)
                     : cv::countNonZero(ink.strokes) > 0 ? read_writing(ink, around, field, reader, page.dpi)
                                                         : read_nothing(ink, around, field, ink.box);
  if (!page.unseen.empty() && cv::countNonZero(page.unseen(field.box)) > 0) value.signals.clear();
  return value;
}

}  // namespace inkmend
