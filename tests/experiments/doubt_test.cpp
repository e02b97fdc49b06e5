#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/writing.h"
#include "experiments/doubt/confidence.h"
#include "experiments/doubt/field_reader.h"
#include "experiments/doubt/ranking.h"
#include "experiments/doubt/review.h"
#include "experiments/doubt/uncertainty.h"
#include "experiments/doubt/values_file.h"
#include "experiments/restoration/extras.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

using doctest::Approx;

// A tinted, framed field at 200 dpi.
struct OneField {
  explicit OneField(const Field& described) : field(described) {
    cv::rectangle(blank, field.box, 0, 2);
    for (int cell = 1; cell < field.max_length; ++cell) {
      blank(cv::Rect(field.box.x + cell * field.box.width / field.max_length, field.box.y, 2, field.box.height)) = 0;
    }
    page = blank.clone();
  }

  OneField& write(const std::string& text, int grey = 0) {
    const double cell = field.max_length > 0 ? 1.0 * field.box.width / field.max_length : 0;
    draw({.text = text,
          .font = "Liberation Sans",
          .size = 28,
          .at = {cell > 0 ? 20.0 : 30, 54},
          .cell = cell,
          .grey = grey},
         page);
    return *this;
  }

  FieldValue read(const cv::Mat& unseen = {}) const {
    static const WordReader reader("eng");
    FieldValue value = read_field({page, page, blank, 200, unseen}, field, reader, neighbours);
    value.confidence = confidence_of(value.signals, usual_weights());
    return value;
  }

  Field field;
  std::vector<Field> neighbours;
  cv::Mat blank = cv::Mat(90, 440, CV_8U, 230), page;
};

const Field kAmount{.name = "amount", .box = {20, 20, 400, 48}, .holds = "amount"};

TEST_CASE("doubt: text, combs, pale writing, empty fields and check boxes are read without the form's print") {
  const FieldValue amount = OneField(kAmount).write("1,204.50").read();
  CHECK(amount.text == "1,204.50");
  CHECK(amount.confidence > 0.9);
  CHECK(OneField(kAmount).write("7305", 185).read().text == "7305");

  const FieldValue comb = OneField({"id", FieldKind::kComb, kAmount.box, "", "", 8}).write("402917").read();
  CHECK(comb.text == "402917");
  CHECK(comb.signals.at("misfit") == 0);

  const FieldValue empty = OneField(kAmount).read();
  CHECK(empty.text == "");
  CHECK(empty.confidence > 0.99);

  OneField box({"box", FieldKind::kCheck, {20, 20, 24, 24}});
  CHECK(box.read().text == "");
  cv::line(box.page, {24, 24}, {40, 40}, 0, 2);
  CHECK(box.read().text == "X");
  CHECK(box.read().confidence > 0.95);
  cv::circle(box.page, {32, 32}, 30, 0, cv::FILLED);
  CHECK(box.read().confidence < 0.9);
}

TEST_CASE("doubt: a word for an amount, a blot, and a field that the scan cuts off are doubted") {
  const FieldValue word = OneField(kAmount).write("twelve").read();
  CHECK(word.text == "twelve");
  CHECK(word.confidence < 0.9);

  OneField blotted = OneField(kAmount).write("1,204.50");
  cv::circle(blotted.page, {75, 44}, 13, 40, cv::FILLED);
  CHECK(blotted.read().confidence < 0.5);

  cv::Mat unseen = cv::Mat::zeros(blotted.page.size(), CV_8U);
  unseen.colRange(410, 440) = 255;
  CHECK(OneField(kAmount).read(unseen).confidence == 0);
  CHECK(OneField(kAmount).write("12").read(unseen).confidence == 0);
}

TEST_CASE("doubt: a value that runs past its box is doubted, but not one beside a neighbour's own") {
  const auto written = [](const std::vector<std::pair<std::string, double>>& texts) {
    OneField one({.name = "left", .box = {20, 20, 200, 48}});
    for (const auto& [text, x] : texts)
      draw({.text = text, .font = "Liberation Sans", .size = 28, .at = {x, 54}}, one.page);
    return one;
  };
  const Field right{.name = "right", .box = {222, 20, 200, 48}};
  OneField over = written({{"48213975", 140}}), beside = written({{"48213", 136}, {"975", 228}});
  CHECK(over.read().confidence < 0.5);
  over.neighbours = {right};
  CHECK(over.read().confidence < 0.5);
  over.field = right;
  CHECK(over.read().signals.at("misfit") == 1);

  CHECK(beside.read().confidence < 0.5);
  beside.neighbours = {right};
  CHECK(beside.read().text == "48213");
  CHECK(beside.read().confidence > 0.9);
}

TEST_CASE("doubt: a circled box, and an empty field under writing that is no other field's, are doubted") {
  OneField box({"box", FieldKind::kCheck, {30, 30, 24, 24}});
  cv::circle(box.page, {42, 42}, 21, 0, 2);
  CHECK(box.read().confidence < 0.5);

  OneField under({.name = "mail", .box = {20, 58, 400, 28}});
  under.write("anna.maria@mail.com");
  CHECK(under.read().text == "");
  CHECK(under.read().confidence < 0.6);
  OneField below({.name = "lower", .box = {20, 58, 400, 28}});
  below.neighbours = {{.name = "upper", .box = {20, 20, 400, 38}}};
  CHECK(below.write("1,204.50").read().confidence > 0.9);
}

TEST_CASE("doubt: a few values that say the opposite reverse no weight") {
  std::vector<JudgedValue> values;
  for (int i = 0; i < 6; ++i) {
    const double odd = i % 2;
    const Signals signals{{"written", 1}, {"sureness", 2 - odd}, {"support", 2 - odd}, {"dots", odd}, {"digits", odd}};
    values.push_back({{.field = {}, .text = "1", .signals = signals}, odd > 0 ? "1" : "7", 0});
  }
  for (const auto& [name, weight] : fit_weights(values)) CHECK(weight * usual_weights().at(name) > 0);
}

TEST_CASE("doubt: a ranking's figures, by hand") {
  const Ranking ranking({{0.95, true, 0}, {0.15, false, 0}, {0.55, true, 1}, {0.55, false, 1}, {0.35, true, 1}});
  CHECK(ranking.auroc().value_or(0) == Approx(4.5 / 6));
  CHECK(ranking.auroc(std::array{2, 1}).value_or(0) == Approx(10.5 / 12));
  CHECK(ranking.errors_caught(0.2) == Approx(0.5));
  CHECK(ranking.errors_caught(0.6) == Approx(0.75));  // half of the tie
  CHECK(ranking.calibration_error() == Approx((0.05 + 0.15 + 0.1 + 0.65) / 5));
  CHECK(!Ranking({{0.5, true, 0}}).auroc());
}

TEST_CASE("doubt: fitting finds the weights that made the errors, and keeps those that it cannot know") {
  const Signals made{{"written", -1}, {"support", 2}};
  cv::RNG random(1);
  std::vector<JudgedValue> values;
  for (int i = 0; i < 4000; ++i) {
    const Signals signals{{"written", 1}, {"support", random.uniform(-1.0, 2.0)}};
    const bool right = random.uniform(0.0, 1.0) < confidence_of(signals, made);
    values.push_back({{.field = {}, .text = "Año 1", .signals = signals}, right ? "ANO1" : "Año 7", 0});
  }
  const Signals fitted = fit_weights(values);
  for (const auto& [name, weight] : made) CHECK(std::abs(fitted.at(name) - weight) < 0.15);
  CHECK(fitted.at("ticked") == usual_weights().at("ticked"));
}

TEST_CASE("doubt: the map marks soft pixels where two restorations differ, and nothing else") {
  cv::Mat page(40, 120, CV_8U, 255);
  for (const int x : {20, 60, 100}) page.colRange(x, x + 2) = 0;
  for (const int x : {22, 62}) page.col(x) = 128;
  cv::Mat other = page.clone();
  other.col(22) = 255;
  other.col(102) = 128;
  const cv::Mat1b map = uncertainty_of(page, other);
  CHECK(map(20, 22) > 100);
  CHECK(cv::countNonZero(map.colRange(30, 120)) == 0);
}

TEST_CASE("doubt: text stays text in the table and the review, which keeps the most doubtful fields in order") {
  const OneField one(kAmount);
  PageValues page{"a\"<b>", "a.png"};
  for (size_t i = 0; i <= kMaxFieldsToReview; ++i) {
    page.values.push_back({{.name = "<i>", .box = {0, 0, 2, 2}}, std::to_string(i), 1 - 1e-4 * static_cast<double>(i)});
  }
  page.values.back().text = "=1+<script>,\"";
  ReviewEntries entries;
  entries.add(page, {one.page, one.page, one.blank, 20});
  const std::string html = review_page(entries, {page});
  CHECK(count_of(html, "<section") == kMaxFieldsToReview);
  CHECK(count_of(html, "<script") + count_of(html, "<b>") + count_of(html, "<samp>0<") == 0);
  CHECK(html.find("=1+&lt;script&gt;") < html.find("<samp>999<"));
  CHECK(html.find("<samp>999<") < html.find("<samp>1<"));

  const ScratchFolder folder;
  write_values(folder / "out", {&page, 1});
  check_mentions(content_of(folder / "out/values.csv"), {R"("a""<b>",<i>,,text,"'=1+<script>,""",0.9)"});
  CHECK(earlier_values(folder / "out").at(0).values.back().text == page.values.back().text);
}

TEST_CASE("doubt: the language is the model's, with English unless it restores manuscripts") {
  CHECK(language_for("") == "eng");
  CHECK(language_for("{data: {kind: pairs}, ocr: {language: bod}}") == "eng");
  CHECK(language_for("ocr: {language: none}") == "eng");
  CHECK(language_for("{data: {kind: form}, ocr: {language: spa}}") == "spa+eng");
  CHECK(language_for("{data: {kind: manuscript}, ocr: {language: bod}}") == "bod");
}

}  // namespace
}  // namespace inkmend
