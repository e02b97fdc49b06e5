#include "data/forms/form.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "data/forms/pdf_widgets.h"
#include "data/forms/qpdf.h"
#include "data/pages/page_writer.h"
#include "tests/data/file_fixtures.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

using Names = std::vector<std::string>;

constexpr double kDpi = 144;  // two pixels a point

std::string stream(const std::string& keys, const std::string& data) {
  return fmt::format("<< {} /Length {} >>\nstream\n{}\nendstream", keys, data.size(), data);
}

std::string appearance(const std::string& drawing) {
  return stream("/Subtype /Form /BBox [0 0 40 20] /Resources 4 0 R", drawing);
}

std::string widget(const std::string& name, const std::string& keys, const char* rect = "10 60 50 80") {
  const std::string title = name.empty() ? "" : "/T (" + name + ")";
  return fmt::format("<< /Subtype /Widget {} /Rect [{}] {} {} >>", title, rect, keys,
                     keys.find("/F ") == keys.npos ? "/F 4" : "");
}

// Numbered from 1, the catalog first. qpdf adds the cross-reference table.
std::string pdf_of_objects(const Names& objects) {
  std::string text = "%PDF-1.6\n";
  for (size_t i = 0; i < objects.size(); ++i) text += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  text += fmt::format("trailer\n<< /Root 1 0 R /Size {} >>\n", objects.size() + 1);
  QPDF pdf;
  pdf.setSuppressWarnings(true);
  pdf.processMemoryFile("", text.data(), text.size());
  return saved_pdf(pdf);
}

// A page of 200 x 100 points. Widgets are numbered from 10, and the other objects from 30.
struct Fillable {
  Names widgets{}, objects{};
  std::string drawing{}, page{}, catalog{};
  int empty_pages_after = 0;

  std::string bytes() const {
    std::string annotations, kids = "3 0 R";
    for (size_t i = 0; i < widgets.size(); ++i) annotations += fmt::format("{} 0 R ", 10 + i);
    for (int i = 0; i < empty_pages_after; ++i) kids += fmt::format(" {} 0 R", 50 + i);
    const std::string resources =
        "<< /Font << /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> "
        "/XObject << /Picture 6 0 R >> /Properties << /Screen 30 0 R /Paper 31 0 R >> >>";
    Names all = {"<< /Type /Catalog /Pages 2 0 R " + catalog + " >>",
                 fmt::format("<< /Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 200 100] {} >>", kids,
                             1 + empty_pages_after, page),
                 "<< /Type /Page /Parent 2 0 R /Resources 4 0 R /Contents 5 0 R /Annots [" + annotations + "] >>",
                 resources,
                 stream("", drawing),
                 appearance("5 5 20 10 re f")};
    all.resize(9, "null");
    all.insert(all.end(), widgets.begin(), widgets.end());
    all.resize(29, "null");
    all.insert(all.end(), objects.begin(), objects.end());
    all.resize(49, "null");
    all.resize(49 + empty_pages_after, "<< /Type /Page /Parent 2 0 R >>");
    return pdf_of_objects(all);
  }
};

struct Blanks : ScratchFolder {
  std::filesystem::path save(const char* name, const std::string& bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }
  Form load(const std::string& blank, const std::string& yaml = "") const {
    return load_form({save("año 1.pdf", blank), yaml.empty() ? "" : save("fields.yaml", yaml), kDpi});
  }
  FormPage first_page(const Fillable& pdf) const { return load(pdf.bytes()).pages.at(0); }

  std::string encrypted(const std::string& pdf, const char* password) const {
    QPDF document;
    document.processMemoryFile("", pdf.data(), pdf.size());
    QPDFWriter writer(document, (*this / "locked.pdf").c_str());
    writer.setR4EncryptionParametersInsecure(password, "owner", true, false, false, true, true, false, qpdf_r3p_full,
                                             true, true);
    writer.write();
    return bytes_of(*this / "locked.pdf");
  }
};

Names each(const FormPage& page, std::string Field::*member) {
  Names found;
  for (const Field& field : page.fields) found.push_back(field.*member);
  return found;
}

int count(const cv::Mat& pixels, int level) { return cv::countNonZero(pixels == level); }
bool all_are(const cv::Mat& pixels, int level) { return count(pixels, level) == pixels.size().area(); }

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

TEST_CASE_FIXTURE(Blanks, "blank: encryption without a password, and bytes before the header, change nothing") {
  const std::string pdf = Fillable{.widgets = {widget("name", "/FT /Tx")}, .drawing = "5 5 90 1 re f"}.bytes();
  const std::string expected = pack_form(load(pdf));
  CHECK(pack_form(load(encrypted(pdf, ""))) == expected);
  CHECK(pack_form(load("\xEF\xBB\xBF\r\n" + pdf)) == expected);
  check_refused([&] { load(encrypted(pdf, "secret")); }, {"año 1.pdf", "needs a password"});
}

TEST_CASE_FIXTURE(Blanks, "blank: what cannot be read, or is past a limit, is refused by name") {
  const std::string pdf = Fillable{}.bytes();
  check_refused([&] { load(pdf.substr(0, pdf.size() / 2)); }, {"año 1.pdf", "cut short"});
  check_refused([&] { load(""); }, {"año 1.pdf", "empty"});
  check_refused([&] { load("name: value"); }, {"año 1.pdf", "not a PNG"});
  check_refused([&] { load_form({*this / "absent.pdf"}); }, {"absent.pdf", "check the path"});
  check_refused([&] { load_form({{}, *this / "absent.yaml"}); }, {"absent.yaml", "check the path"});
  check_refused([&] { load(Fillable{.catalog = "/NeedsRendering true"}.bytes()); }, {"XFA", "print it"});
  for (const double dpi : {0.0, 601.0, double{NAN}})
    check_refused([&] { load_form({.dpi = dpi}); }, {"from 50 to 600"});

  CHECK(load(Fillable{.empty_pages_after = 49}.bytes()).pages.size() == 50);
  check_refused([&] { load(Fillable{.empty_pages_after = 50}.bytes()); }, {"50 pages"});
  check_refused([&] { load(pdf_of({{"/MediaBox [0 0 3000 3000]", ""}})); }, {"6000x6000", "32 million"});
  check_refused([&] { load(pdf_of(std::vector<PdfPage>(13, {"/MediaBox [0 0 2000 2000]", ""}))); }, {"200 million"});
  const Names widgets(kMaxFormFields + 1, widget("a", "/FT /Tx"));
  check_refused(
      [&] {
        load(pdf_of({{fmt::format("/MediaBox [0 0 99 99] /Annots [{}]", fmt::join(widgets, "")), ""}}));
      },
      {"10000 fields"});
}

// A rule across a tinted cell, a faint rule, and a black bar with a white letter and a white box.
const char* const kPrint =
    "0.8 g 10 10 80 30 re f 0 g 20 20 60 1 re f 0.85 g 110 20 60 1 re f "
    "0 g 10 60 180 30 re f 1 g 20 68 3 14 re f 100 66 40 18 re f";

TEST_CASE_FIXTURE(Blanks, "mask: print is structure, tint is paper, and a flat form is editable on every page") {
  const Form form = load(Fillable{.drawing = kPrint, .empty_pages_after = 1}.bytes());
  cv::Mat expected(200, 400, CV_8U, cv::Scalar(kEditable));
  for (const cv::Rect& print : {cv::Rect(40, 158, 120, 2), {220, 158, 120, 2}, {20, 20, 360, 60}}) {
    expected(print - cv::Point(1, 1) + cv::Size(2, 2)) = kStructure;
  }
  expected({201, 33, 78, 34}) = kEditable;
  CHECK(same_pixels(form.pages[0].mask, expected));
  CHECK(form.pages[0].blank.at<uint8_t>(130, 30) == 204);
  CHECK(all_are(form.pages[1].mask, kEditable));

  const FormPage page = first_page({.widgets = {widget("a", "/FT /Tx", "30 15 50 35")}, .drawing = kPrint});
  expected.setTo(kBackground, expected == kEditable);
  expected({60, 130, 40, 40}) = kEditable;
  CHECK(same_pixels(page.mask, expected));

  const cv::Mat picture = picture_of_mask(page);
  const auto &field = picture.at<cv::Vec3b>(140, 80), &rule = picture.at<cv::Vec3b>(158, 120);
  CHECK(picture.at<cv::Vec3b>(5, 5) == cv::Vec3b::all(255));
  CHECK(field[2] > field[0] + 50);
  CHECK(rule[0] > rule[2] + 50);
}

TEST_CASE_FIXTURE(Blanks, "mask: a grey, grainy scan of the blank gives white paper and the same structure") {
  const FormPage clean = first_page({.drawing = "0.8 g 10 10 80 30 re f 0 g 20 20 60 1 re f 10 60 180 14 re f"});
  cv::Mat scan(clean.blank.size(), CV_32F);
  cv::RNG(1).fill(scan, cv::RNG::NORMAL, 20, 4);
  scan += cv::Mat_<float>(clean.blank) * 0.75;
  const FormPage page = load(encode_png(cv::Mat_<uint8_t>(scan), kDpi)).pages.at(0);
  CHECK(cv::countNonZero(page.mask != clean.mask) < 40);
  CHECK(cv::mean(page.blank, clean.blank == 255)[0] > 253);
  CHECK(cv::mean(page.blank, clean.blank == 204)[0] == doctest::Approx(210).epsilon(0.04));

  const FormPage tinted = first_page({.drawing = "0.8 g 1 1 198 98 re f"});
  CHECK(tinted.blank.at<uint8_t>(100, 200) == 204);
}

TEST_CASE_FIXTURE(Blanks, "blank: an image has its stated size, or else that of usual paper") {
  const auto size_of = [&](cv::Size pixels, double dpi) {
    return load_form({save("a.png", encode_png(cv::Mat(pixels, CV_8U, cv::Scalar(255)), dpi)), {}, 100})
        .pages.at(0)
        .blank.size();
  };
  CHECK(size_of({600, 300}, 300) == cv::Size(200, 100));
  for (const double meaningless : {0, 72, 96}) CHECK(size_of({1274, 1649}, meaningless) == cv::Size(850, 1100));
  CHECK(size_of({594, 420}, 0) == cv::Size(1169, 827));
  CHECK(size_of({425, 700}, 72) == cv::Size(850, 1400));
  CHECK(size_of({400, 100}, 0) == cv::Size(1100, 275));
}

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
  refused(head + "    box: [1, 1", "not YAML");
  refused("fields: []", ":1: unit is missing");
  refused("unit: px", ":1: unit px is for images");
  refused("unit: mm\nfields: []", ":2: fields must be a list");
  refused("# nothing", ":1: expected keys and values");
  refused(field + "---\n" + field, "several YAML documents");
}

TEST_CASE_FIXTURE(Blanks, "registration form: its seven scored boxes are clear, and its PDF gives the same form") {
  const Form form = load_form({});
  REQUIRE(form.pages.size() == 1);
  const FormPage& page = form.pages[0];
  CHECK(page.blank.size() == cv::Size(1700, 2200));
  Names scored;
  std::set<std::string> holds;
  int area = 0, amounts = 0;
  for (const Field& field : page.fields) {
    CAPTURE(field.name);
    area += field.box.area();
    amounts += field.holds == "amount";
    if (field.kind != FieldKind::kCheck) holds.insert(field.holds);
    if (field.holds == "total") CHECK(amounts == 3);  // as its instructions say
    if (!field.scored) continue;
    scored.push_back(field.name);
    CHECK(all_are(page.blank(field.box - cv::Point(2, 2) + cv::Size(4, 4)), 255));
    CHECK(field.box.height >= 14 * 200 / 72);
  }
  CHECK(scored == Names{"tipo_doc", "primer_apellido", "segundo_apellido", "primer_nombre", "segundo_nombre",
                        "razon_social", "nombre_comercial"});
  CHECK(holds == std::set<std::string>(kKindsOfValue.begin(), kKindsOfValue.end()));
  CHECK(count(page.mask, kEditable) == area);  // so none overlap

  CHECK(registration_form_pdf() == registration_form_pdf());
  const FormPage printed = load_form({save("own.pdf", registration_form_pdf())}).pages.at(0);
  CHECK(same_pixels(printed.blank, page.blank));
  CHECK(same_pixels(printed.mask, page.mask));
}

TEST_CASE("packed form: it comes back exactly, and a damaged or newer one is refused") {
  Form form{"\"año\"\n.pdf", 200.0 / 3, {}};
  form.pages.push_back(
      {random_pixels({31, 17}, CV_8U, 1),
       random_pixels({31, 17}, CV_8U, 2),
       {{"ñ", FieldKind::kComb, {1, 2, 30, 15}, "label", "date", 8, true, Justification::kCentre, "g", true}}});
  form.pages.push_back({random_pixels({5, 9}, CV_8U, 3), random_pixels({5, 9}, CV_8U, 4), {}});
  const std::string packed = pack_form(form);
  const Form again = unpack_form(packed);
  CHECK(again.name == form.name);
  CHECK(again.dpi == form.dpi);
  REQUIRE(again.pages.size() == 2);
  for (size_t i = 0; i < 2; ++i) {
    CHECK(same_pixels(again.pages[i].blank, form.pages[i].blank));
    CHECK(same_pixels(again.pages[i].mask, form.pages[i].mask));
    CHECK(again.pages[i].fields == form.pages[i].fields);
  }

  const auto unpack_with = [&](const std::string& old_text, const std::string& new_text) {
    return [=] { unpack_form(std::string(packed).replace(packed.find(old_text), old_text.size(), new_text)); };
  };
  check_refused(unpack_with("\"version\":1", "\"version\":2"), {"format 2", "upgrade"});
  check_refused(unpack_with("\"width\":31", "\"width\":32"), {"damaged", "picture"});
  check_refused(unpack_with(packed.substr(packed.find("\"blank\"") + 60, 8), "AAAAAAAA"), {"damaged", "checksum"});
  check_refused(unpack_with("\"width\":31", "\"width\":2000000000"), {"damaged", "limit"});
  check_refused(unpack_with("[1,2,30,15]", "[2,2,30,15]"), {"damaged", "not on its page"});
  check_refused(unpack_with("\"comb\"", "\"brush\""), {"damaged", "unknown kind"});
  check_refused(unpack_with("\"max_length\":8", "\"max_length\":0"), {"damaged", "length"});
  check_refused(unpack_with("\"mask\"", "\"mast\""), {"damaged", "mask"});
  for (const size_t kept : {size_t{0}, packed.size() / 2, packed.size() - 1}) {
    check_refused([&] { unpack_form(packed.substr(0, kept)); }, {"damaged", "cut short"});
  }
}

}  // namespace
}  // namespace inkmend
