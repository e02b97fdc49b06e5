// restore --pdf, --uncertainty and --values, through the commands.
#include "data/forms/synthesis/writing.h"
#include "data/pages/page_folder.h"
#include "data/pages/pdf_document.h"
#include "experiments/doubt/values_file.h"
#include "tests/experiments/desk.h"
#include "tests/experiments/small_form.h"

namespace inkmend {
namespace {

cv::Mat page_saying(const std::string& text) {
  cv::Mat page(300, 600, CV_8U);
  cv::RNG(1).fill(page, cv::RNG::UNIFORM, 245, 256);
  draw({.text = text, .font = "Liberation Serif", .size = 32, .at = {60, 150}}, page);
  return page;
}

std::string text_on(const PdfDocument& pdf, int page) {
  std::string text;
  for (const PdfDocument::Character& character : pdf.characters(page)) text += character.text;
  return text;
}

// Uncompressed and without a resolution.
std::string tiff_of(const std::vector<cv::Mat>& pages) {
  std::string bytes("II*\0\x08\0\0\0", 8);
  const auto put = [&](size_t value, size_t size) { bytes.append(reinterpret_cast<const char*>(&value), size); };
  for (const cv::Mat& page : pages) {
    const size_t pixels = bytes.size() + 78;
    put(6, 2);
    for (const auto& [tag, value] : std::map<size_t, size_t>{
             {256, page.cols}, {257, page.rows}, {258, 8}, {262, 1}, {273, pixels}, {279, page.total()}}) {
      put(tag | 4 << 16 | size_t{1} << 32, 8);
      put(value, 4);
    }
    put(&page == &pages.back() ? 0 : pixels + page.total(), 4);
    bytes.append(page.ptr<char>(), page.total());
  }
  return bytes;
}

TEST_CASE("extras: a PDF has the page's pixels and true size, and its words where they stand") {
  const Desk desk;
  const cv::Mat page = page_saying("Searchable letters");
  write_png(desk.folder / "in/ñ.png", page, 203.2);
  check_mentions(run_ok(desk.restoring(desk.folder / "in", {"--pdf", "--uncertainty"})).out,
                 {"ñ.pdf", "ñ.uncertainty.png"});
  const std::string bytes = content_of(desk.out / "ñ.pdf");
  const PdfDocument pdf(bytes);
  CHECK(std::abs(pdf.points(0).width - 600 * 72 / 203.2) < 0.01);
  check_mentions(text_on(pdf, 0), {"Searchable letters"});
  CHECK(std::abs(pdf.characters(0).at(0).box.x - 61 * 72 / 203.2) < 1);
  CHECK(same_pixels(read_page(desk.out / "ñ.pdf", Colour::kGrey).pixels, page));
  CHECK(std::distance(fs::directory_iterator(desk.out), {}) == 3);
  CHECK(json_at(run_ok({"eval", desk.out, desk.folder / "in", "--json"}).out, "/pages") == "1");
  CHECK(list_page_files(desk.out) == std::vector{desk.out / "ñ.png"});
}

TEST_CASE("extras: a replaced page loses its earlier PDF and map, unless they are inputs or another's") {
  const Desk desk;
  const fs::path scan = desk.folder / "a.png", pdf = desk.out / "a.pdf", map = desk.out / "a.uncertainty.png";
  write_png(scan, page_saying("A page"), 200);
  run_ok(desk.restoring(scan, {"--pdf", "--uncertainty"}));
  run_ok(desk.restoring(pdf, {}));
  CHECK(fs::exists(pdf));
  CHECK(!fs::exists(map));
  check_mentions(run_ok(desk.restoring(scan, {})).err, {"Removed", "a.pdf"});
  CHECK(!fs::exists(pdf));

  write_file(pdf, registration_form_pdf());
  write_png(map, page_saying(""));
  run_ok(desk.restoring(scan, {}));
  CHECK(list_page_files(desk.out).size() == 3);
}

TEST_CASE("extras: a camera's 72 dpi on a large image counts as no resolution") {
  const Desk desk;
  const fs::path photo = desk.folder / "photo.png";
  const auto dpi_of_pdf = [&](int width, const Arguments& options) {
    write_png(photo, cv::Mat(64, width, CV_8U, 255), 72);
    run_ok(desk.restoring(photo, options));
    return read_page(desk.out / "photo.pdf", Colour::kGrey).dpi;
  };
  CHECK(dpi_of_pdf(4032, {"--pdf"}) == doctest::Approx(300));
  CHECK(dpi_of_pdf(4032, {"--pdf", "--dpi", "72"}) == doctest::Approx(72));
  CHECK(dpi_of_pdf(842, {"--pdf"}) == doctest::Approx(72));
}

TEST_CASE("extras: a PDF has all the pages of its input in order, from any number of ranks") {
  const Desk desk;
  const fs::path book = desk.folder / "book.tif";
  write_file(book, tiff_of({page_saying("The first page"), page_saying(""), page_saying("The third page")}));
  check_mentions(run_ok(desk.restoring(book, {"--pdf"})).err, {"book.tif", "300 dpi", "--dpi"});
  const std::string bytes = content_of(desk.out / "book.pdf");
  const PdfDocument pdf(bytes);
  REQUIRE(pdf.page_count() == 3);
  CHECK(pdf.points(2).width == doctest::Approx(144));
  check_mentions(text_on(pdf, 0), {"first"});
  check_mentions(text_on(pdf, 2), {"third"});

  run_ok(desk.restoring(book, {"--pdf", "--gpus", "2", "--device", "cpu"}));
  CHECK((content_of(desk.out / "book.pdf") == bytes));
  CHECK(count_of(run_ok(desk.restoring(book, {"--pdf", "--dpi", "150"})).err, "assumes") == 0);
  CHECK(read_page(desk.out / "book-3.png", Colour::kGrey).dpi == 150);
  CHECK(PageFile(desk.out / "book.pdf").read(2, Colour::kGrey).dpi == 150);

  fs::remove(desk.out / "book-2.png");
  fs::create_directories(desk.out / "book-2.png/in the way");
  check_mentions(refusal(desk.restoring(book, {"--pdf"})), {"restored 2 pages", "book.pdf: not written"});
  CHECK(!fs::exists(desk.out / "book.pdf"));
}

TEST_CASE("extras: a PDF replaces neither an input, another's file, nor its earlier self with notes") {
  const Desk desk;
  const fs::path scan = desk.folder / "a.png", pdf = desk.out / "a.pdf";
  write_png(scan, page_saying("A page"), 200);
  check_mentions(refusal(desk.restoring(scan, {"--pdf", "--language", "xyz"})), {"tesseract-ocr-xyz"});
  run_ok(desk.restoring(scan, {"--pdf"}));
  check_mentions(refusal(desk.restoring(pdf, {"--pdf"})), {pdf, "is an input"});

  const std::string own = content_of(pdf), start = own.substr(own.rfind("startxref") + 10);
  const std::string trailer = own.substr(own.rfind("trailer"), own.rfind(">>") - own.rfind("trailer"));
  const std::string annotated = own + "xref\n0 1\n0000000000 65535 f \n" + trailer + "/Prev " +
                                std::to_string(std::stoi(start)) + " >>\nstartxref\n" + std::to_string(own.size()) +
                                "\n%%EOF\n";
  for (const std::string& other : {annotated, registration_form_pdf()}) {
    write_file(pdf, other);
    check_mentions(refusal(desk.restoring(scan, {"--pdf"})), {pdf, "not an earlier result"});
    CHECK((content_of(pdf) == other));
  }
}

TEST_CASE("extras: a map has its page's size, and changes nothing in the page") {
  const ScratchFolder folder;
  write_png(folder / "in/dot.png", random_pixels({1, 1}, CV_8U, 1));
  write_png(folder / "in/noise.png", random_pixels({90, 70}, CV_8U, 1));
  const Arguments restore{"restore", folder / "in", "--model", finished_run(), "--out", folder / "out"};
  run_ok(restore);
  const std::string plain = content_of(folder / "out/noise.png");
  run_ok(restore + Arguments{"--uncertainty"});
  CHECK((content_of(folder / "out/noise.png") == plain));
  const cv::Mat map = read_page(folder / "out/noise.uncertainty.png", Colour::kGrey).pixels;
  CHECK(map.size() == cv::Size(90, 70));
  CHECK(cv::countNonZero(map) > 0);
  write_png(folder / "in/dot.uncertainty.png", map);
  check_mentions(refusal(restore + Arguments{"--uncertainty"}), {"would both be written"});
}

TEST_CASE("extras: a form's values are read, judged against its records, refitted, and never lost") {
  const Desk desk;
  const SmallForm form;
  const fs::path fields = desk.folder / "fields.yaml", set = desk.folder / "set", values = desk.out / "values.json";
  write_file(fields,
             "unit: px\nfields:\n"
             "- {name: company, box: [26, 304, 426, 20], holds: company}\n"
             "- {name: surname, box: [26, 266, 184, 20], holds: surname}\n"
             "- {name: first, box: [40, 108, 10, 10], kind: check, group: why}\n"
             "- {name: second, box: [227, 108, 10, 10], kind: check, group: why}\n");
  run_ok({"synth", form.config, "data.fields=" + fields.string(), "data.marks=0", "data.handwriting=0", "--out", set,
          "--images"});
  const Arguments reading{"--values", "--form", form.blank, "--fields", fields};
  check_mentions(refusal(desk.restoring(set / "test/clean", {"--values"})), {"--form"});
  run_ok(desk.restoring(set / "train/clean", reading + Arguments{"--gpus", "2", "--device", "cpu"}));
  CHECK(count_of(content_of(desk.out / "review.html"), "<img") == 2 * 4 * 2);
  run_ok(desk.restoring(set / "test/clean", reading));
  CHECK(read_values(values).size() == 3);
  check_mentions(content_of(desk.out / "review.html"), {"2 pages from earlier runs, not shown"});
  check_mentions(refusal({"eval", values, set / "dataset.h5"}), {"the truth must be", "records"});
  CHECK(count_of(content_of(desk.out / "values.csv"), "\r\n") == 1 + 3 * 4);

  const fs::path plot = desk.folder / "caught.svg", fitted = desk.folder / "fitted.json";
  const std::string scores = run_ok({"eval", values, set / "records", "--json", "--plot", plot}).out;
  CHECK(json_at(scores, "/check_boxes/fields") == "6");
  CHECK(json_at(scores, "/check_boxes/wrong") == "0");
  CHECK(2 * std::stoi(json_at(scores, "/filled/wrong")) < std::stoi(json_at(scores, "/filled/fields")));
  check_mentions(content_of(plot), {"<svg", "errors caught"});

  std::vector<PageValues> truth = read_values(values);
  const double before = truth[0].values[0].confidence;
  for (PageValues& page : truth) page.values[0].text = "Another company";
  write_values(desk.folder / "truth", truth);
  write_file(fitted, run_ok({"eval", values, desk.folder / "truth/values.json", "--json"}).out);
  CHECK(json_at(content_of(fitted), "/filled/wrong") == "3");
  run_ok(desk.restoring(set / "test/clean", reading + Arguments{"--confidence", fitted}));
  CHECK(read_values(values)[0].values[0].confidence < before);

  for (const char* name : {"values.json", "values.csv", "review.html"}) {
    const std::string own = content_of(desk.out / name);
    write_file(desk.out / name, "corrected by hand");
    check_mentions(refusal(desk.restoring(set / "test/clean", reading)), {name, "move"});
    CHECK(content_of(desk.out / name) == "corrected by hand");
    write_file(desk.out / name, own);
  }

  const std::string own = content_of(values);
  std::string corrected = own;
  write_file(values, corrected.insert(own.find(R"("text": ")") + 9, "Corrected"));
  for (int attempt = 0; attempt < 2; ++attempt) {
    check_mentions(refusal(desk.restoring(set / "test/clean", reading)), {values, "values.csv", "edits"});
    fs::remove(desk.out / "values.csv");
  }
  check_mentions(run_ok(desk.restoring(set / "train/clean", {})).err, {"outdated", values});
  CHECK((content_of(values) == corrected));
  CHECK(fs::exists(desk.out / "review.html"));

  write_file(values, own);
  run_ok(desk.restoring(set / "test/clean", {}));
  CHECK(read_values(values).size() == 2);
  CHECK(count_of(content_of(desk.out / "values.csv"), "\r\n") == 1 + 2 * 4);
  CHECK(!fs::exists(desk.out / "review.html"));
}

}  // namespace
}  // namespace inkmend
