#include <opencv2/imgproc.hpp>

#include "tests/data/blank_fixtures.h"

namespace inkmend {
namespace {

Names each(const FormPage& page, std::string Field::*member) {
  Names found;
  for (const Field& field : page.fields) found.push_back(field.*member);
  return found;
}

TEST_CASE_FIXTURE(Blanks, "blank: widgets become fields with what they inherit, listed in /AcroForm or not") {
  const Form form =
      load(Fillable{.widgets = {widget("id", "/Parent 30 0 R"),
                                widget("notes", "/FT /Tx /Ff 4096 /TU <FEFF004100F1006F>", "100 50 60 10"),
                                widget("agreed", "/FT /Btn"), widget("country", "/FT /Ch /Q 1"),
                                widget("signed", "/FT /Sig"), widget("no cells", "/FT /Tx /Ff 16777216")},
                    .objects = {"<< /T (person) /FT /Tx /Ff 16777216 /MaxLen 9 /Q 2 /TU (Number) /Kids [10 0 R] >>"},
                    .catalog = "/AcroForm << /Fields [30 0 R] >>",
                    .empty_pages_after = 1}
               .bytes());
  CHECK(form.name == "año 1.pdf");
  REQUIRE(form.pages.size() == 2);
  const cv::Rect box(20, 40, 80, 40);
  CHECK(form.pages[0].fields ==
        std::vector<Field>{{.name = "person.id",
                            .kind = FieldKind::kComb,
                            .box = box,
                            .label = "Number",
                            .max_length = 9,
                            .justification = Justification::kRight},
                           {.name = "notes", .box = {120, 100, 80, 80}, .label = "Año", .multiline = true},
                           {.name = "agreed", .kind = FieldKind::kCheck, .box = box},
                           {.name = "country", .box = box, .justification = Justification::kCentre},
                           {.name = "signed", .box = box},
                           {.name = "no cells", .box = box}});
  CHECK(count(form.pages[0].mask, kEditable) == 80 * 40 + 80 * 80);
  CHECK(all_are(form.pages[1].mask, kBackground));
}

TEST_CASE_FIXTURE(Blanks, "blank: buttons, constants and widgets that cannot be seen are not fields") {
  const FormPage page = first_page(
      {.widgets = {widget("plain", "/FT /Tx"), widget("push", "/FT /Btn /Ff 65536"), widget("hidden", "/FT /Tx /F 6"),
                   widget("flat", "/FT /Tx", "10 10 50 10"), widget("outside", "/FT /Tx", "300 10 350 30"),
                   widget("constant", "/FT /Tx /Ff 1 /V (75%)"), widget("empty total", "/FT /Tx /Ff 1"),
                   widget("calculated", "/FT /Tx /Ff 1 /V (12) /AA << /C << /S /JavaScript /JS () >> >>"),
                   widget("orphan", "/Parent 30 0 R")},
       .objects = {"<< /Parent 30 0 R >>"}});
  CHECK(each(page, &Field::name) == Names{"plain", "empty total", "calculated"});
  CHECK(each(first_page({.widgets = {widget("locked", "/FT /Tx /Ff 1 /V (Ana)")}}), &Field::name) == Names{"locked"});
}

TEST_CASE_FIXTURE(Blanks, "blank: a field stays on its print when the page is cropped and turned") {
  for (const int turn : {0, 90, 180, 270, -90, 450}) {
    for (const char* crop : {"", "/CropBox [5 30 150 95]", "/CropBox [300 90 -20 20]"}) {
      CAPTURE(turn);
      CAPTURE(crop);
      const FormPage page = first_page({.widgets = {widget("a", "/FT /Tx")},
                                        .drawing = "10 60 40 20 re f",
                                        .page = fmt::format("/Rotate {} {}", turn, crop)});
      CHECK(page.fields.at(0).box == cv::boundingRect(page.blank < 128));
      CHECK(page.fields.at(0).box.size() == (turn % 180 ? cv::Size(40, 80) : cv::Size(80, 40)));
    }
  }
}

TEST_CASE_FIXTURE(Blanks, "blank: a filled-in PDF loses its values and keeps its borders and constants") {
  const std::string border = "2 w 1 1 38 18 re S ", text = "BT /Sans 12 Tf 4 5 Td (Ana) Tj ET";
  for (const char* redraw : {"false", "true"}) {
    CAPTURE(redraw);
    const std::string keys = "/DA (/Sans 12 Tf 0 g) /MK << /BC [0] >> ";
    const FormPage page = first_page(
        {.widgets = {widget("text", keys + "/Parent 35 0 R /AP << /N 30 0 R >>"),
                     widget("box", keys + "/FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 31 0 R /Off 32 0 R >> >>",
                            "60 60 100 80"),
                     widget("one look", keys + "/FT /Btn /V /Yes /AS /Yes /AP << /N 31 0 R >>", "110 60 150 80"),
                     widget("list", keys + "/FT /Ch /V (Ana) /I [0] /Opt [(Ana) (Eva)] /AP << /N 31 0 R >>",
                            "155 60 195 80"),
                     widget("signed", keys + "/FT /Sig /AP << /N 33 0 R >>", "10 30 50 50"),
                     widget("constant", keys + "/FT /Tx /Ff 1 /V (Ana) /AP << /N 34 0 R >>", "60 30 100 50"),
                     "<< /Subtype /FreeText /F 4 /Rect [110 30 150 50] /DA (/Sans 12 Tf) /AP << /N 34 0 R >> >>"},
         .objects = {appearance(border + "/Tx BMC " + text + " EMC"), appearance(border + "5 5 20 10 re f"),
                     appearance(border), appearance(border + "/Picture Do"), appearance(text),
                     "<< /T (parent) /FT /Tx /V (Ana) /Kids [10 0 R] >>"},
         .catalog = fmt::format(
             "/AcroForm << /NeedAppearances {} /DR 4 0 R /Fields [35 0 R 11 0 R 12 0 R 13 0 R 14 0 R 15 0 R] >>",
             redraw)});
    REQUIRE(page.fields.size() == 5);
    for (const Field& field : page.fields) {
      CAPTURE(field.name);
      CHECK(all_are(page.blank(field.box + cv::Point(6, 6) - cv::Size(12, 12)), 255));
      CHECK(count(page.blank(field.box), 0) > 100);
    }
    CHECK(count(page.blank({126, 106, 68, 28}), 0) > 50);
    CHECK(all_are(page.blank({220, 100, 80, 40}), 255));
  }
}

TEST_CASE_FIXTURE(Blanks, "blank: the template is what prints, not what the screen shows") {
  const std::string button = "/FT /Btn /Ff 65536 /AP << /N 32 0 R >> ";
  const FormPage page = first_page(
      {.widgets = {widget("screen", button + "/F 0", "0 80 40 100"), widget("paper", button + "/F 36", "40 80 80 100")},
       .objects = {"<< /Type /OCG /Name (a) /Usage << /Print << /PrintState /OFF >> >> >>",
                   "<< /Type /OCG /Name (b) /Usage << /Print << /PrintState /ON >> >> >>",
                   appearance("0 0 40 20 re f")},
       .drawing = "/OC /Screen BDC 120 80 40 20 re f EMC /OC /Paper BDC 80 80 40 20 re f EMC",
       .catalog = "/OCProperties << /OCGs [30 0 R 31 0 R] /D << /OFF [31 0 R] >> >>"});
  CHECK(cv::boundingRect(page.blank < 255) == cv::Rect(80, 0, 160, 40));
  CHECK(count(page.blank, 0) == 160 * 40);
}

TEST_CASE_FIXTURE(Blanks, "blank: boxes that exclude each other are grouped, and every name is unique") {
  const auto box = [](const char* name, const char* state) {
    return widget(
        name, fmt::format("{} /AP << /N << /Off 6 0 R /{} 6 0 R >> >>", *name ? "/FT /Btn" : "/Parent 30 0 R", state));
  };
  const FormPage page = first_page({.widgets = {box("", "a"), box("", "b"), box("left.status[0]", "1"),
                                                box("status[0]", "2"), box("tax[0]", "Yes"), box("tax[1]", "Yes")},
                                    .objects = {"<< /T (radio) /FT /Btn /Ff 32768 /Kids [10 0 R 11 0 R] >>"}});
  CHECK(each(page, &Field::name) == Names{"radio", "radio#2", "left.status[0]", "status[0]", "tax[0]", "tax[1]"});
  CHECK(each(page, &Field::group) == Names{"radio", "radio", "left.status", "left.status", "", ""});
}

TEST_CASE_FIXTURE(Blanks, "blank: without a tooltip, the label is the print beside the box") {
  const auto text = [](int x, int y, const char* words) {
    return fmt::format("BT /Sans 7 Tf {} {} Td ({}) Tj ET ", x, y, words);
  };
  const FormPage page =
      first_page({.widgets = {widget("a", "/FT /Tx", "10 74 90 88"), widget("b", "/FT /Tx", "100 74 190 88"),
                              widget("c", "/FT /Tx", "100 60 190 74"), widget("d", "/FT /Tx", "150 30 190 42"),
                              widget("e", "/FT /Btn", "10 8 18 16")},
                  .drawing = text(10, 91, "Last name") + text(100, 91, "City") + text(10, 33, "Total tax . . . . .") +
                             text(138, 33, "12") + text(22, 9, "Single")});
  CHECK(each(page, &Field::label) == Names{"Last name", "City", "City", "Total tax", "Single"});
}

}  // namespace
}  // namespace inkmend
