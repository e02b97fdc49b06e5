#include "data/pages/page_writer.h"
#include "tests/data/blank_fixtures.h"

namespace inkmend {
namespace {

TEST_CASE_FIXTURE(Blanks, "fields file: it names the fields in any unit, in place of the widgets") {
  const std::string pdf = Fillable{.widgets = {widget("a", "/FT /Tx")}, .empty_pages_after = 1}.bytes();
  const Form form = load(pdf,
                         "\xEF\xBB\xBFunit: pt\r\nfields:\r\n"
                         "  - {name: año, page: 2, box: [10, 20, 30, 10], holds: year, cells: 4, scored: true}\r\n"
                         "  - {name: b, page: 2, box: [50, 20, 10, 10], kind: check, group: g}\r\n"
                         "  - {name: c, page: 2, box: [100, 50, 100, 50], multiline: true, align: right}\r\n");
  CHECK(all_are(form.pages[0].mask, kBackground));
  CHECK(form.pages[1].fields ==
        std::vector<Field>{
            {.name = "año",
             .kind = FieldKind::kComb,
             .box = {20, 40, 60, 20},
             .holds = "year",
             .max_length = 4,
             .scored = true},
            {.name = "b", .kind = FieldKind::kCheck, .box = {100, 40, 20, 20}, .group = "g"},
            {.name = "c", .box = {200, 100, 200, 100}, .multiline = true, .justification = Justification::kRight}});

  const auto box_of = [&](const std::string& blank, const char* head, const char* box) {
    return load(blank, fmt::format("{}\nfields: [{{name: a, box: [{}]}}]", head, box)).pages[0].fields.at(0).box;
  };
  const std::string image = encode_png(cv::Mat(300, 600, CV_8U, cv::Scalar(255)), 300);
  const cv::Rect box(144, 36, 72, 72);
  CHECK(box_of(pdf, "unit: mm", "25.4, 6.35, 12.7, 12.7") == box);
  CHECK(box_of(pdf, "unit: in", "1, 0.25, 0.5, 0.5") == box);
  CHECK(box_of(image, "unit: px", "300, 75, 150, 150") == box);
  CHECK(box_of(image, "unit: px\nimage_dpi: 200", "200, 50, 100, 100") == box);
}

TEST_CASE_FIXTURE(Blanks, "fields file: a mistake is named with its line and key") {
  const std::string pdf = Fillable{}.bytes();
  const auto refused = [&](const std::string& yaml, const char* message) {
    check_refused([&] { load(pdf, yaml); }, {"fields.yaml", message});
  };
  const std::string head = "unit: pt\nfields:\n  - name: a\n", field = head + "    box: [1, 1, 20, 20]\n";
  refused(field + "    hold: date", ":5: unknown key \"hold\" (known: name,");
  refused(field + "    name: b", ":5: name is given on line 3 too");
  refused(field + "    holds: colour", ":5: holds must be one of document_type,");
  refused(field + "    page: 2", ":5: page must be a whole number from 1 to 1");
  refused(field + "    cells: 2.5", ":5: cells must be a whole number");
  refused(field + "    scored: perhaps", ":5: scored must be true or false");
  refused(field + "    kind: comb", ":3: cells is missing");
  refused(field + "    kind: check\n    holds: date", ":6: holds does not go with kind check");
  refused(field + "  - {name: a, box: [1, 1, 9, 9]}", ":5: name a is used on line 3 too");
  refused(field + "  - word", ":5: expected keys and values");
  refused(head, ":3: box is missing");
  for (const char* box : {"[1, 2, 3]", "[1, 2, 3, x]", "[1, 2, 3, .inf]", "[1,5, 2, 30, 10]", "7", ""}) {
    refused(head + "    box: " + box, ":4: box must be four numbers");
  }
  refused(head + "    box: [1, 1, 20, 0]", ":4: box is too small");
  refused(head + "    box: [190, 1, 20, 20]", ":4: box leaves the page of 200 x 100 pt");
  refused(head + "    box: [1, 1", "not valid YAML");
  refused("fields: []", ":1: unit is missing");
  refused("unit: px", ":1: unit px is for images");
  refused("unit: mm\nfields: []", ":2: fields must be a list");
  refused("# nothing", ":1: expected keys and values");
  refused(field + "---\n" + field, "first YAML document");
}

}  // namespace
}  // namespace inkmend
