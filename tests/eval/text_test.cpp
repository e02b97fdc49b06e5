#include "data/drawing/typesetting.h"
#include "data/files/atomic_file.h"
#include "data/manuscripts/manuscript.h"
#include "data/pages/page_writer.h"
#include "data/parallel.h"
#include "eval/text_reader.h"
#include "eval/text_scores.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

cv::Mat english_page(const std::string& text) {
  return 255 - typeset(text, {"DejaVu Serif", 36, 60, {20, 10, 460, 60}}, {500, 80}).coverage;
}

std::vector<std::string> read_all(const TextReader& reader, const std::vector<cv::Mat>& pages) {
  std::vector<std::string> texts(pages.size());
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) { texts[i] = reader.read(pages[i]); });
  return texts;
}

int plain_distance(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return static_cast<int>(a.size() + b.size());
  return std::min({plain_distance(a.substr(1), b) + 1, plain_distance(a, b.substr(1)) + 1,
                   plain_distance(a.substr(1), b.substr(1)) + (a[0] != b[0])});
}

TEST_CASE("coverage counts each word of the transcript that was read anywhere") {
  const Coverage coverage = word_coverage("x (nunez) DE\n12.50 y", "Núñez, de la Cruz de – 12.50 1250");
  CHECK(coverage.found == 4);
  CHECK(coverage.words == 7);
  CHECK(word_coverage("a", "").words == 0);
}

TEST_CASE("edits are counted by kind") {
  CHECK(score_text("sitting", "kitten").characters == Edits{2, 1, 0, 6});
  CHECK(score_text("kitten", "sitting").characters == Edits{2, 0, 1, 7});
  CHECK(score_text("ba", "ab").characters == Edits{2, 0, 0, 2});
  CHECK(score_text("the  cut\r\nsat down\n", "the cat sat").words == Edits{1, 1, 0, 3});
  CHECK(score_text("ཀ་ཁི་ང༌། ཅ༎", "ཀ་ཁ་ག་ང། །ཅ།").syllables == Edits{1, 0, 1, 5});
}

TEST_CASE("the edits add up to Levenshtein's distance") {
  cv::RNG random(1);
  const auto word = [&] {
    std::string letters(random(7), ' ');
    for (char& letter : letters) letter = "abc"[random(3)];
    return letters;
  };
  for (int trial = 0; trial < 200; ++trial) {
    const std::string read = word(), reference = word();
    const Edits edits = score_text(read, reference).characters;
    CHECK(edits.total() == plain_distance(read, reference));
    CHECK(edits.length + edits.insertions - edits.deletions == std::ssize(read));
    CHECK(std::min({edits.substitutions, edits.insertions, edits.deletions}) >= 0);
  }
}

TEST_CASE("a rate is summed edits over summed length") {
  TextScores total = score_text("ab", "");
  CHECK(!total.characters.rate());
  total += score_text("abcdefghij", "abcdefghij");
  CHECK(total.characters.rate() == 0.2);
  CHECK(total.words.rate() == 1);
}

TEST_CASE("folding strips Latin accents and leaves Tibetan signs") {
  CHECK(normalise_text(" Peña\u00A0 Jose\u0301\n", TextFolding::kUpperNoAccents) == "PENA JOSE");
  CHECK(normalise_text("e\u0301") == "é");
  const TextScores scores = score_text("\u0F56\u0F66\u0F92\u0FB2\u0F56\u0F66",
                                       "\u0F56\u0F66\u0F92\u0FB2\u0F74\u0F56\u0F66", TextFolding::kUpperNoAccents);
  CHECK(scores.characters == Edits{0, 0, 1, 7});
}

TEST_CASE("normalising is NFC, not NFKC") {
  for (const TextFolding folding : {TextFolding::kNone, TextFolding::kUpperNoAccents}) {
    CHECK(normalise_text("\u0F0C", folding) == "\u0F0C");
    CHECK(normalise_text("\u0F77", folding) == "\u0F77");
    CHECK(normalise_text("\u0F43", folding) == "\u0F42\u0FB7");
  }
}

TEST_CASE("OCR reads the same with and without a file's resolution, in grey and colour, and prints nothing") {
  const ScratchFolder folder;
  const CapturedStderr captured(folder / "stderr");
  const cv::Mat page = english_page("Quiet harbour 1874").clone();
  write_png(folder / "page.png", page, 300);
  write_file(folder / "page.pgm", "P5 500 80 255\n" + std::string(page.datastart, page.dataend));
  const cv::Mat rgb = convert_colour(page, Colour::kRgb);
  write_file(folder / "page.ppm", "P6 500 80 255\n" + std::string(rgb.datastart, rgb.dataend));
  const TextReader reader({.language = "eng"});
  CHECK(reader.read(read_page(folder / "page.png", Colour::kRgb).pixels) == "Quiet harbour 1874\n");
  CHECK(reader.read(read_page(folder / "page.pgm", Colour::kGrey).pixels) == "Quiet harbour 1874\n");
  CHECK(reader.read(read_page(folder / "page.ppm", Colour::kRgb).pixels) == "Quiet harbour 1874\n");
  CHECK(reader.read(english_page("")) == "");
  CHECK(bytes_of(folder / "stderr") == "");
}

TEST_CASE("parallel OCR gives each page the text that one worker does") {
  std::vector<cv::Mat> pages(16);
  for (int i = 0; i < 16; ++i) pages[i] = english_page("Folio " + std::to_string(100 + i));
  const TextReader reader({.language = "eng"});
  const ThreadCount four(4);
  const std::vector<std::string> texts = read_all(reader, pages);
  for (int i = 0; i < 16; ++i) CHECK(texts.at(i) == "Folio " + std::to_string(100 + i) + "\n");
  const ThreadCount one(1);
  CHECK(read_all(reader, pages) == texts);
}

TEST_CASE("a missing language names its package") {
  check_refused([] { TextReader({.language = "eng+zzz_old"}); }, {"tesseract-ocr-zzz-old"});
  check_refused([] { TextReader({.dpi = 10}); }, {"dpi"});
  const std::vector<std::string> languages = installed_ocr_languages();
  CHECK(std::count(languages.begin(), languages.end(), "bod") == 1);
}

TEST_CASE("clean LJT-like pages read as their transcripts, and degraded ones about half wrong") {
  const ManuscriptMaker maker({});
  std::vector<PagePair> pairs;
  std::vector<cv::Mat> pages;
  for (int i = 0; i < 10; ++i) pages.push_back(pairs.emplace_back(maker.make(Split::kTest, i).pair).degraded);
  const TextReader reader({});
  const std::vector<std::string> texts = read_all(reader, pages);
  TextScores input;
  for (int i = 0; i < 10; ++i) input += score_text(texts[i], pairs[i].text.value_or(""));
  CHECK(std::abs(input.characters.rate().value_or(0) - 0.55) < 0.15);
  CHECK(score_text(reader.read(pairs[0].clean), pairs[0].text.value_or("")).characters.rate().value_or(1) < 0.03);
}

}  // namespace
}  // namespace inkmend
