#include "data/forms/form.h"

#include <fmt/format.h>

#include <set>

#include "data/pages/page_writer.h"
#include "tests/data/blank_fixtures.h"
#include "tests/data/file_fixtures.h"

namespace inkmend {
namespace {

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
