#include "data/pages/page_reader.h"

#include "data/files/atomic_file.h"
#include "data/forms/form.h"
#include "data/pages/open_page_files.h"
#include "data/pages/page_writer.h"
#include "data/pairs.h"
#include "data/parallel.h"
#include "tests/data/file_fixtures.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

constexpr int kSubfileTypeTag = 254, kPhotometricTag = 262, kOrientationTag = 274;

std::vector<Page> pages_in(const std::string& bytes, Colour colour = Colour::kAsStored) {
  const ScratchFolder folder;
  write_file(folder / "page", bytes);
  const PageFile file(folder / "page");
  std::vector<Page> pages(file.page_count());
  for (int i = 0; i < file.page_count(); ++i) pages[i] = file.read(i, colour);
  return pages;
}

cv::Mat pixels_in(const std::string& bytes, Colour colour = Colour::kAsStored) {
  const std::vector<Page> pages = pages_in(bytes, colour);
  REQUIRE(pages.size() == 1);
  return pages[0].pixels;
}

cv::Mat grey(int rows, std::initializer_list<uint8_t> values) { return cv::Mat(values).reshape(1, rows); }

TEST_CASE("lossless formats give back their pixels") {
  for (const char* format : {"PNG", "TIFF", "BMP", "WEBP", "PPM"}) {
    for (const int type : {CV_8UC1, CV_8UC3}) {
      CAPTURE(std::string(format));
      const cv::Mat pixels = random_pixels({37, 21}, type, 1);
      CHECK(same_pixels(pixels_in(encode_as(format, pixels)), pixels));
    }
  }
}

TEST_CASE("a written PNG keeps its pixels and dpi") {
  cv::RNG random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const cv::Mat whole = random_pixels({90, 90}, trial % 2 ? CV_8UC1 : CV_8UC3, random.next());
    const cv::Mat part = whole(cv::Rect(3, 5, random.uniform(1, 80), random.uniform(1, 80)));
    const double dpi = trial == 0 ? 0 : random.uniform(50, 1200);
    const Page page = pages_in(encode_png(part, dpi), colour_for_channels(part.channels())).at(0);
    CHECK(same_pixels(page.pixels, part));
    CHECK(page.dpi == dpi);
  }
  const cv::Mat several_chunks = random_pixels({1500, 1500}, CV_8UC1, 3);
  CHECK(same_pixels(pixels_in(encode_png(several_chunks)), several_chunks));
  check_refused([] { encode_png(cv::Mat(2, 2, CV_32F)); }, {"8-bit"});
}

TEST_CASE("16 bits are scaled by the depth, not by the largest value") {
  for (const auto& [stored, shown] : {std::pair{200, 1}, {32768, 128}, {65535, 255}}) {
    const cv::Mat deep(4, 4, CV_16U, cv::Scalar(stored)), expected(4, 4, CV_8U, cv::Scalar(shown));
    CHECK(same_pixels(pixels_in(encode_as("PNG", deep)), expected));
    CHECK(same_pixels(pixels_in(tiff_of({{deep}})), expected));
  }
}

TEST_CASE("transparency is laid over white") {
  const cv::Mat black = grey(1, {0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 255}).reshape(4);
  for (const char* format : {"PNG", "TIFF", "WEBP"}) {
    CHECK(same_pixels(pixels_in(encode_as(format, black)), grey(1, {255, 127, 0})));
  }
}

TEST_CASE("colour is RGB, and grey by BT.601") {
  const std::string primaries = "P3 3 1 255  255 0 0  0 255 0  0 0 255\n";
  CHECK(pixels_in(primaries).at<cv::Vec3b>(0, 0) == cv::Vec3b(255, 0, 0));
  CHECK(same_pixels(pixels_in(primaries, Colour::kGrey), grey(1, {76, 150, 29})));
  CHECK(pixels_in("P2 1 1 255 9\n", Colour::kRgb).at<cv::Vec3b>(0, 0) == cv::Vec3b(9, 9, 9));

  const cv::Mat cyan(8, 8, CV_8UC4, cv::Scalar(255, 0, 0, 0));
  CHECK(pixels_in(encode_as("TIFF", cyan, "CMYK")).at<cv::Vec3b>(4, 4) == cv::Vec3b(0, 255, 255));
  CHECK(same_pixels(pixels_in(tiff_of({{grey(1, {0, 200}), {{kPhotometricTag, 0}}}})), grey(1, {255, 55})));
  check_refused([] { pages_in(tiff_of({{grey(1, {0, 200}), {{kPhotometricTag, 8}}}})); }, {"CIELAB"});
}

TEST_CASE("all eight orientations come upright") {
  const cv::Mat stored = grey(2, {1, 2, 3, 4, 5, 6});
  const cv::Mat shown[] = {stored,
                           grey(2, {3, 2, 1, 6, 5, 4}),
                           grey(2, {6, 5, 4, 3, 2, 1}),
                           grey(2, {4, 5, 6, 1, 2, 3}),
                           grey(3, {1, 4, 2, 5, 3, 6}),
                           grey(3, {4, 1, 5, 2, 6, 3}),
                           grey(3, {6, 3, 5, 2, 4, 1}),
                           grey(3, {3, 6, 2, 5, 1, 4})};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    CHECK(same_pixels(pixels_in(tiff_of({{stored, {{kOrientationTag, orientation}}}})), shown[orientation - 1]));
    CHECK(same_pixels(pixels_in(with_exif_orientation(encode_png(stored), orientation)), shown[orientation - 1]));
  }
}

TEST_CASE("a JPEG turned by EXIF is upright in every colour mode") {
  cv::Mat stored(20, 40, CV_8U, cv::Scalar(255));
  stored(cv::Rect(0, 0, 8, 8)) = 0;
  for (const Colour colour : {Colour::kGrey, Colour::kRgb, Colour::kAsStored}) {
    const cv::Mat shown = pixels_in(with_exif_orientation(encode_as("JPEG", stored), 6), colour);
    REQUIRE(shown.size() == cv::Size(20, 40));
    CHECK(*shown.ptr(2, 17) < 30);
    CHECK(*shown.ptr(2, 2) > 225);
  }
}

TEST_CASE("a JPEG turned by EXIF is upright as one of a pair, and as a blank") {
  cv::Mat stored(20, 40, CV_8U, cv::Scalar(255));
  stored(cv::Rect(0, 0, 8, 8)) = 0;
  const ScratchFolder folder;
  const std::filesystem::path photo = folder / "photo.jpg";
  write_file(photo, with_exif_orientation(encode_as("JPEG", stored), 6));
  OpenPageFiles files;
  const PagePair pair = read_pair(files, match_pairs(photo, photo).at(0), Colour::kGrey);
  for (const cv::Mat& shown : {pair.degraded, pair.clean, load_form({photo, {}, 50}).pages.at(0).blank}) {
    CHECK(shown.rows == 2 * shown.cols);
    CHECK(*shown.ptr(shown.rows / 10, shown.cols * 8 / 10) < 128);
    CHECK(*shown.ptr(shown.rows / 10, shown.cols / 10) > 225);
  }
}

TEST_CASE("threads read the pages of one file in any order, and leave the file as it is") {
  std::vector<TiffPage> pages(40);
  for (int i = 0; i < 40; ++i) pages[i].pixels = random_pixels({2 + 2 * i, 3}, CV_8U, i + 1);
  const ScratchFolder folder;
  write_file(folder / "book.tif", tiff_of(pages));
  OpenPageFiles files;
  std::vector<cv::Mat> read(pages.size());
  for_each_in_parallel(40, [&](int i) {
    const int page = i * 17 % 40;
    read[page] = files.read(folder / "book.tif", page, Colour::kGrey).pixels;
  });
  for (int i = 0; i < 40; ++i) CHECK(same_pixels(read[i], pages[i].pixels));
  CHECK((bytes_of(folder / "book.tif") == tiff_of(pages)));
}

TEST_CASE("a TIFF gives all of its pages, and no thumbnail") {
  const cv::Mat a = random_pixels({6, 4}, CV_8U, 1), b = random_pixels({8, 2}, CV_8U, 2),
                c = random_pixels({2, 2}, CV_8U, 3);
  const std::string tiff = tiff_of({{a}, {c, {{kSubfileTypeTag, 1}}}, {b}, {c}});
  const std::vector<Page> pages = pages_in(tiff);
  REQUIRE(pages.size() == 3);
  CHECK(same_pixels(pages[0].pixels, a));
  CHECK(same_pixels(pages[1].pixels, b));
  CHECK(same_pixels(pages[2].pixels, c));

  const ScratchFolder folder;
  write_file(folder / "book.tif", tiff);
  check_refused([&] { read_page(folder / "book.tif", Colour::kGrey); }, {"book.tif", "3 pages"});
  check_refused([&] { PageFile(folder / "book.tif").read(3, Colour::kGrey); }, {"book.tif", "page 4"});
}

TEST_CASE("a fax's pixels are made square") {
  constexpr int kDpiAcrossTag = 282, kDpiDownTag = 283;
  const cv::Mat rows = grey(2, {1, 2, 3, 4});
  const auto fax = [&](int down) { return TiffPage{rows, {{kDpiAcrossTag, 204}, {kDpiDownTag, down}}}; };
  const std::vector<Page> pages = pages_in(tiff_of({fax(102), fax(196), fax(408)}));
  CHECK(same_pixels(pages.at(0).pixels, grey(4, {1, 2, 1, 2, 3, 4, 3, 4})));
  CHECK(pages.at(0).dpi == 204);
  CHECK(same_pixels(pages.at(1).pixels, rows));
  CHECK(same_pixels(pages.at(2).pixels, grey(2, {1, 1, 2, 2, 3, 3, 4, 4})));
  CHECK(pages.at(2).dpi == 408);
}

TEST_CASE("a scanned PDF gives the scan's own pixels, and a drawn one 300 dpi") {
  const cv::Mat scan = random_pixels({200, 100}, CV_8U, 4);
  const std::vector<Page> pages = pages_in(pdf_of({
      {"/MediaBox [0 0 96 48]", "96 0 0 48 0 0 cm /Scan Do", scan},
      {"/MediaBox [0 0 72 36] /Rotate 90", "72 0 0 36 0 0 cm /Scan Do", scan},
      {"/MediaBox [0 0 79.2 43.2]", "72 0 0 36 3.7 3.7 cm /Scan Do", scan},
      {"/MediaBox [0 0 72 144]", "0 0 36 144 re f 7 0 0 7 50 50 cm /Scan Do", scan},
  }));
  REQUIRE(pages.size() == 4);
  CHECK(same_pixels(pages[0].pixels, scan));
  CHECK(pages[0].dpi == 150);

  cv::Mat turned;
  cv::rotate(scan, turned, cv::ROTATE_90_CLOCKWISE);
  CHECK(same_pixels(pages[1].pixels, turned));
  CHECK(pages[1].dpi == 200);

  REQUIRE(pages[2].pixels.size() == cv::Size(220, 120));
  CHECK(same_pixels(pages[2].pixels(cv::Rect(10, 10, 200, 100)), scan));

  REQUIRE(pages[3].pixels.size() == cv::Size(300, 600));
  CHECK(pages[3].dpi == 300);
  CHECK(*pages[3].pixels.ptr(10, 149) == 0);
  CHECK(*pages[3].pixels.ptr(10, 150) == 255);
}

// An inch of white paper scanned at `dpi`, then `drawing`.
Page scanned_inch(int dpi, const std::string& drawing, const std::string& attributes = "") {
  return pages_in(pdf_of({{"/MediaBox [0 0 72 72] " + attributes, "q 72 0 0 72 0 0 cm /Scan Do Q " + drawing,
                           cv::Mat(dpi, dpi, CV_8U, 255)}}))
      .at(0);
}

TEST_CASE("what is drawn over a coarse scan is rendered finely enough to read") {
  const std::string text = "BT /Sans 6 Tf 9 9 Td (Received) Tj ET";
  const std::string stamp = "/Annots [<< /Type /Annot /Subtype /Square /Rect [9 9 30 30] /C [0] >>]";
  const std::string signature = "0.96 0 0 0.24 9.12 9.12 cm BI /W 4 /H 1 /BPC 8 /CS /G /F /AHx ID 00FF00FF> EI";
  for (const auto& [dpi, wanted] : {std::pair(72, 300), {150, 300}, {200, 200}, {400, 400}}) {
    for (const Page& page :
         {scanned_inch(dpi, text), scanned_inch(dpi, "9 9 m 60 9 l S"), scanned_inch(dpi, "9 9 5 5 re f"),
          scanned_inch(dpi, "", stamp), scanned_inch(dpi, signature)}) {
      CHECK(page.dpi == wanted);
      CHECK(cv::countNonZero(page.pixels < 200) > 0);
    }
  }
}

TEST_CASE("an OCR layer, a white ground and bytes before the header leave a PDF's scan as it is") {
  const cv::Mat scan = random_pixels({100, 100}, CV_8U, 6);
  const std::string pdf = pdf_of(
      {{"/MediaBox [0 0 72 72]",
        "1 g 0 0 72 72 re f q 72 0 0 72 0 0 cm /Scan Do Q 0 g BT 3 Tr /Sans 6 Tf 9 9 Td (Received) Tj ET", scan}});
  CHECK(same_pixels(pixels_in(pdf), scan));
  CHECK(same_pixels(pixels_in("\xEF\xBB\xBF\r\n" + pdf), scan));
}

TEST_CASE("a scan in strips, or with its text in small masks, keeps its finest pixels") {
  const cv::Mat strip = random_pixels({600, 150}, CV_8U, 7);
  std::string strips;
  for (const char* bottom : {"0", "18", "36", "54"})
    strips.append("q 72 0 0 18 0 ").append(bottom).append(" cm /Scan Do Q ");
  CHECK(same_pixels(pixels_in(pdf_of({{"/MediaBox [0 0 72 72]", strips, strip}})), cv::repeat(strip, 4, 1)));

  const Page layered = scanned_inch(100, "0.96 0 0 0.12 12 12 cm BI /W 8 /H 1 /IM true /F /AHx ID 55> EI");
  REQUIRE(layered.dpi == 600);
  CHECK(same_pixels(layered.pixels(cv::Rect(100, 499, 8, 1)), grey(1, {0, 255, 0, 255, 0, 255, 0, 255})));
}

TEST_CASE("a file cut anywhere is refused by name, in silence, or has lost no pixel") {
  const cv::Mat pixels = random_pixels({24, 16}, CV_8U, 5);
  const PdfPage pdf_page{"/MediaBox [0 0 12 8]", "12 0 0 8 0 0 cm /Scan Do", pixels};
  std::vector<std::string> files{tiff_of({{pixels}, {pixels}, {pixels}}), pdf_of({pdf_page, pdf_page})};
  for (const char* format : {"PNG", "JPEG", "TIFF", "BMP", "WEBP", "PGM"}) files.push_back(encode_as(format, pixels));
  // Stray bytes earn a harmless warning, which must not hide the cut.
  std::string stray = encode_as("JPEG", pixels);
  files.push_back(stray.insert(stray.find("\xFF\xDB"), "abc"));

  const ScratchFolder folder;
  const CapturedStderr captured(folder / "stderr");
  for (const std::string& bytes : files) {
    const std::vector<Page> whole = pages_in(bytes);
    for (size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 250) {
      INFO(bytes.substr(0, 2), " cut to ", size, " of ", bytes.size());
      std::filesystem::remove(folder / "cut");  // overwriting would wait for the disk
      std::ofstream(folder / "cut", std::ios::binary) << bytes.substr(0, size);
      try {
        const PageFile file(folder / "cut");
        REQUIRE(file.page_count() == std::ssize(whole));
        for (int i = 0; i < file.page_count(); ++i)
          CHECK(same_pixels(file.read(i, Colour::kGrey).pixels, whole[i].pixels));
      } catch (const std::runtime_error& error) {
        CHECK(std::string(error.what()).find((folder / "cut").string()) != std::string::npos);
      }
    }
  }
  CHECK(bytes_of(folder / "stderr") == "");
}

TEST_CASE("what is no page is refused by name") {
  const ScratchFolder folder;
  write_file(folder / "empty.png", "");
  write_file(folder / "drawing.png", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
  check_refused([&] { read_page(folder / "empty.png", Colour::kGrey); }, {"empty.png", "is empty"});
  check_refused([&] { read_page(folder / "drawing.png", Colour::kGrey); }, {"drawing.png", "not a PNG"});
  check_refused([&] { read_page(folder / "absent.png", Colour::kGrey); }, {"absent.png", "No such file"});
  check_refused([&] { read_page(folder.path(), Colour::kGrey); }, {"not a plain file"});
}

TEST_CASE("too many pixels are refused from the header") {
  check_refused([] { pages_in("P5 20000 20000 255\n0123"); }, {"20000x20000", "256 million"});
  check_refused([] { pages_in(pdf_of({{"/MediaBox [0 0 7200 7200]", ""}})); }, {"30000x30000", "256 million"});
}

TEST_CASE("file names are never interpreted") {
  const ScratchFolder folder;
  const cv::Mat pixels = random_pixels({5, 5}, CV_8U, 6);
  for (const char* name :
       {"xc:red", "scan[0].png", "page%d.png", "@list.png", "a*.png", "really a png.jpg", "é བོད.png"}) {
    write_png(folder / name, pixels);
    CHECK(same_pixels(read_page(folder / name, Colour::kGrey).pixels, pixels));
  }
}

}  // namespace
}  // namespace inkmend
