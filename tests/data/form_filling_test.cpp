// Invented values and marks, and where their ink lands.
#include <chrono>
#include <opencv2/imgproc.hpp>
#include <set>

#include "data/forms/synthesis/form_maker.h"
#include "data/forms/synthesis/hands.h"
#include "data/forms/synthesis/places.h"
#include "data/forms/synthesis/values.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

const Form& own_form() {
  static const Form form = load_form({});
  return form;
}

Form white_form(cv::Size size, std::vector<Field> fields) {
  const cv::Mat mask(size, CV_8U, cv::Scalar(fields.empty() ? kEditable : kBackground));
  return {"white.png", 200, {{cv::Mat(size, CV_8U, 255), mask, std::move(fields)}}};
}

std::map<std::string, std::string> values_of(const DocumentRecord& record) {
  std::map<std::string, std::string> values;
  for (const Entry& value : record.values) values[value.writing.name] = value.writing.text;
  return values;
}

int64_t number_in(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '.' || letter == ','; });
  return text.empty() ? 0 : std::stoll(text);
}

cv::Rect ink_of(const Writing& writing, cv::Size page) {
  cv::Mat paper(page, CV_8U, 255);
  draw(writing, paper);
  return cv::boundingRect(paper < 255);
}

bool encloses(const cv::Rect& outer, const cv::Rect& inner) { return !inner.empty() && (outer & inner) == inner; }

TEST_CASE("filling: check digits worked out by hand") {
  CHECK(check_digit_of("1") == '8');          // 11 - 3
  CHECK(check_digit_of("4") == '1');          // 12 leaves 1, which stays
  CHECK(check_digit_of("123456789") == '6');  // 665 leaves 5
}

TEST_CASE("filling: the values of a document agree with each other") {
  const FormMaker maker({}, own_form());
  std::set<std::string> fonts, surnames;
  int totals = 0, check_digits = 0, empty_scored = 0;
  for (int i = 0; i < 100; ++i) {
    CAPTURE(i);
    const DocumentRecord record = maker.invent(Split::kTrain, i);
    std::map<std::string, std::string> values = values_of(record);
    const auto ticks = [&](std::initializer_list<const char*> names) {
      return std::count_if(names.begin(), names.end(), [&](const char* name) { return values.contains(name); });
    };
    CHECK(ticks({"natural", "juridica", "sucesion", "entidad"}) == 1);
    CHECK(values["dv"] ==
          (values["identificacion"].empty() ? "" : std::string{check_digit_of(values["identificacion"])}));
    CHECK(number_in(values["total_ingresos"]) == number_in(values["ingresos_ventas"]) +
                                                     number_in(values["ingresos_servicios"]) +
                                                     number_in(values["otros_ingresos"]));
    const std::chrono::year year(std::stoi(values["anio_expedicion"]));
    CHECK((year / std::stoi(values["mes_expedicion"]) / std::stoi(values["dia_expedicion"])).ok());
    if (!values["representante"].empty()) {
      CHECK(values["representante"].starts_with(values["primer_nombre"]));
      CHECK(values["representante"].ends_with(values["segundo_apellido"]));
    }
    CHECK(record.scored_boxes().size() == 7);
    CHECK(record.scored_text().find_first_not_of('\n') != std::string::npos);
    CHECK(record.marks.empty());
    totals += values["total_ingresos"].size() > 4 ? 1 : 0;
    check_digits += static_cast<int>(values["dv"].size());
    empty_scored += values["segundo_nombre"].empty() ? 1 : 0;
    fonts.insert(record.values.front().writing.font);
    surnames.insert(values["primer_apellido"]);
  }
  CHECK(totals > 80);
  CHECK(check_digits > 70);
  CHECK(empty_scored > 0);
  CHECK(fonts.size() >= 6);
  CHECK(surnames.size() > 40);
}

TEST_CASE("filling: a document depends on seed, split and index alone, and seeds share none") {
  const FormMaker maker({.seed = 42}, own_form()), next({.seed = 43}, own_form());
  std::set<std::map<std::string, std::string>> documents;
  for (int i = 0; i < 25; ++i) {
    for (const Split split : {Split::kTrain, Split::kTest}) {
      documents.insert({values_of(maker.invent(split, i)), values_of(next.invent(split, i))});
    }
  }
  CHECK(documents.size() == 100);

  const FormMaker marked({.seed = 42, .count = 3, .marks = 1}, own_form());
  DocumentRecord record = marked.invent(Split::kTest, 0);
  CHECK(record.marks.size() >= 4);
  record.marks.clear();
  CHECK(to_json_text(record, {}) == to_json_text(maker.invent(Split::kTest, 0), {}));
  CHECK(std::array{maker.size(Split::kTrain), maker.size(Split::kVal), maker.size(Split::kTest)} ==
        std::array{1600, 200, 200});
  for (const Split split : kSplits) CHECK(marked.size(split) == 1);
}

TEST_CASE("filling: any kind of value keeps inside any box and its length limit, typed or scored by hand") {
  Dice dice(5);
  int written = 0, on_several_lines = 0;
  for (int round = 0; round < 60; ++round) {
    const bool by_hand = round % 2 == 1;
    std::vector<Slot> slots;
    for (int kind = 0; kind <= static_cast<int>(Holds::kAnything); ++kind) {
      const Field field{.name = std::to_string(kind),
                        .kind = dice.chance(0.2) ? FieldKind::kComb : FieldKind::kText,
                        .box = {20, 20, dice.whole(2, dice.chance(0.3) ? 40 : 600), dice.whole(2, 150)},
                        .max_length = dice.chance(0.5) ? 0 : dice.whole(1, 20),
                        .multiline = dice.chance(0.3),
                        .justification = static_cast<Justification>(dice.whole(0, 2)),
                        .scored = by_hand};
      slots.push_back({field, static_cast<Holds>(kind)});
    }
    for (const Entry& entry : fill_in(slots, by_hand, 200, dice)) {
      const std::string& text = entry.writing.text;
      if (text.empty()) continue;
      CAPTURE(text);
      CHECK(encloses(entry.box, ink_of(entry.writing, {640, 190})));
      const int limit = slots[std::stoi(entry.writing.name)].field.max_length;
      if (limit > 0)
        CHECK(std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; }) <= limit);
      ++written;
      on_several_lines += text.find('\n') != text.npos ? 1 : 0;
    }
  }
  CHECK(written > 800);
  CHECK(on_several_lines > 10);
}

TEST_CASE("filling: a comb has a character in each cell, and a long line is drawn to its end") {
  const Writing comb{.text = "1Ñ3", .font = "Liberation Sans", .size = 30, .at = {10, 40}, .cell = 50};
  cv::Mat page(60, 170, CV_8U, 255);
  draw(comb, page);
  for (int cell = 0; cell < 3; ++cell) {
    const cv::Rect ink = cv::boundingRect(page.colRange(10 + 50 * cell, 60 + 50 * cell) < 128);
    CHECK(std::abs(ink.x + ink.width / 2.0 - 25) <= 2);
  }
  // Liberation Mono advances 0.6 em a character.
  const Writing line{.text = std::string(100, 'H'), .font = "Liberation Mono", .size = 20, .at = {0, 30}};
  CHECK(std::abs(ink_of(line, {1300, 40}).br().x - 1200) <= 3);
}

TEST_CASE("filling: no font stands in for another, or for a missing character") {
  check_refused([] { outline_text("a", "No Such Family Bold"); }, {"No Such Family", "fc-list"});
  check_refused([] { outline_text("ཀ", "Liberation Sans"); }, {"Liberation Sans", "U+0F40"});
}

TEST_CASE("filling: every font has every letter that values use") {
  std::string letters = "0123456789 #-/:.,@";
  const auto add = [&](const auto& list) {
    for (const char* word : list) letters += word;
  };
  for (const auto& names : words::kGivenNames) add(names);
  for (const auto& type : words::kDocumentTypes) add(type);
  for (const words::Town& town : words::kTowns) add(std::array{town.name, town.region});
  add(words::kSurnames), add(words::kTrades), add(words::kBrands), add(words::kLegalForms);
  add(words::kStreets), add(words::kProse), add(words::kStamps);
  Dice dice(1);
  std::set<std::string> fonts;
  for (int i = 0; i < 200; ++i) fonts.insert({some_typewriter(8, dice).font, some_hand(8, dice).font});
  CHECK(fonts.size() == 11);
  for (const std::string& font : fonts) {
    CHECK_NOTHROW(outline_text(letters, font));
    CHECK_NOTHROW(outline_text(in_capitals(letters), font));
  }
}

TEST_CASE("filling: what a field holds is stated, or guessed in three languages") {
  using enum Holds;
  CHECK(what_it_holds({.name = "email", .holds = "check_digit"}) == kCheckDigit);
  CHECK(what_it_holds({.name = "x", .holds = "text"}) == kText);
  check_refused([] { what_it_holds({.name = "f7", .holds = "surnmae"}); }, {"f7", "surnmae", "surname"});
  CHECK(what_it_holds({.name = "form[0].Address[0].lastName_2[0]"}) == kSurname);
  CHECK(what_it_holds({.name = "f1", .label = "E-mail address"}) == kEmail);
  CHECK(what_it_holds({.name = "f1", .label = "City, town, or post office. If you have a foreign address"}) == kCity);
  CHECK(what_it_holds({.name = "f1", .label = "12. Razón social"}) == kCompany);
  CHECK(what_it_holds({.name = "f1", .label = "Prénom"}) == kGivenName);
  CHECK(what_it_holds({.name = "f1", .label = "State tax", .justification = Justification::kRight}) == kAmount);
  CHECK(what_it_holds({.name = "f1", .kind = FieldKind::kComb, .max_length = 9}) == kIdentifier);
  CHECK(what_it_holds({.name = "f1", .label = "Update"}) == kAnything);
}

TEST_CASE("filling: a page without fields is filled in its cells, and a page of instructions never") {
  Form form = white_form({900, 400}, {});
  FormPage& table = form.pages[0];
  for (int row = 0; row <= 4; ++row) table.blank(cv::Rect(50, 3 + 70 * row, 802, 2)) = 0;
  for (int column = 0; column <= 4; ++column) table.blank(cv::Rect(50 + 200 * column, 3, 2, 282)) = 0;
  cv::putText(table.blank, "small print below the table", {50, 380}, cv::FONT_HERSHEY_SIMPLEX, 0.9, 0, 3);
  table.mask.setTo(kStructure, table.blank < 255);
  const std::vector<Field> places = find_places_to_write(table, 200);
  CHECK(places.size() == 16);
  for (const Field& place : places) {
    CHECK(place.box.width >= 190);
    CHECK(place.box.height >= 60);
    CHECK(cv::countNonZero(table.mask(place.box) != kEditable) == 0);
  }
  CHECK(find_places_to_write(white_form({900, 400}, {}).pages[0], 200).size() >= 8);

  const FormPage instructions{table.blank, cv::Mat::zeros(table.mask.size(), CV_8U), {}};
  form.pages = {table, instructions, table};
  const FormMaker maker({}, form);
  std::set<int> pages;
  for (int i = 0; i < 20; ++i) {
    const DocumentRecord record = maker.invent(Split::kTrain, i);
    pages.insert(record.page);
    CHECK(record.scored_boxes().size() == std::min<size_t>(10, record.values.size()));
  }
  CHECK(pages == std::set{0, 2});
  form.pages = {instructions};
  check_refused([&] { FormMaker({}, form); }, {"white.png", "data.fields"});
}

TEST_CASE("filling: marks are of many kinds, mostly outside the fields, and never in a scored one") {
  const FormMaker maker({.marks = 1}, own_form());
  const FormPage& page = own_form().pages[0];
  std::set<std::string> kinds;
  double inside = 0, all = 0;
  for (int i = 0; i < 12; ++i) {
    const DocumentRecord record = maker.invent(Split::kTrain, i);
    cv::Mat paper(page.blank.size(), CV_8U, 255);
    for (const Writing& mark : record.marks) {
      kinds.insert(mark.name);
      draw(mark, paper);
    }
    for (const cv::Rect& box : record.scored_boxes()) CHECK(cv::countNonZero(paper(box) < 255) == 0);
    inside += cv::countNonZero((paper < 200) & (page.mask == kEditable));
    all += cv::countNonZero(paper < 200);
  }
  CHECK(kinds.size() == 10);
  CHECK(inside / all < 0.2);
}

TEST_CASE("filling: a record read back draws the same page, and a damaged one says what is wrong") {
  const DocumentRecord record = FormMaker({.handwriting = 1, .marks = 1}, own_form()).invent(Split::kVal, 3);
  const std::string json = to_json_text(record, {});
  const DocumentRecord read = parse_record(json);
  CHECK(to_json_text(read, {}) == json);
  CHECK(same_pixels(draw_clean_page(read, own_form()), draw_clean_page(record, own_form())));

  const auto with = [&](const std::string& old, const std::string& now) {
    return std::string(json).replace(json.find(old), old.size(), now);
  };
  check_refused([&] { parse_record(json.substr(0, json.size() / 2)); }, {"cut short"});
  check_refused([&] { parse_record("[1]"); }, {"not the record"});
  check_refused([&] { parse_record(with("\"format_version\": 1", "\"format_version\": 2")); }, {"version 2"});
  check_refused([&] { parse_record(with("\"degradation\": {", "\"degradation\": {\"blurr\":1,")); }, {"blurr"});
  check_refused([&] { parse_record(with("\"size\":", "\"size\":-")); }, {"size is -"});
  check_refused([&] { parse_record(with("val-0004", "../up")); }, {"slash"});
  check_refused([&] { draw_clean_page(record, white_form({50, 50}, {})); }, {"val-0004", "white.png", "data.form"});
}

}  // namespace
}  // namespace inkmend
