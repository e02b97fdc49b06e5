#include "data/pairs.h"

#include <set>

#include "data/drawing/drawn_pages.h"
#include "data/files/atomic_file.h"
#include "data/pages/open_page_files.h"
#include "data/pages/page_folder.h"
#include "data/pages/page_writer.h"
#include "tests/data/file_fixtures.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

using Names = std::vector<std::string>;

cv::Mat flat(int level, cv::Size size = {4, 4}) { return {size, CV_8U, cv::Scalar(level)}; }

struct Folders : ScratchFolder {
  void add(const Names& names) const {
    for (const std::string& name : names) write_png(*this / name, flat(9));
  }
  std::vector<PairLocation> match(const char* degraded = "in", const char* clean = "gt") const {
    return match_pairs(*this / degraded, *this / clean);
  }

  OpenPageFiles files;
};

template <class Pairs>
Names names_of(const Pairs& pairs) {
  Names names;
  for (const auto& pair : pairs) names.push_back(pair.name);
  return names;
}

TEST_CASE_FIXTURE(Folders, "a folder is listed in natural order, without its clutter") {
  add({"p10.png", "P2.JPG", "p02b.tif", "box 1/é.Jpeg", "Thumbs.db", "notes.txt", "._p1.png", ".cache/p1.png",
       "@eaDir/p1.jpg", "album.png/1.png"});
  Names listed;
  for (const auto& file : list_page_files(path())) listed.push_back(file.lexically_relative(path()));
  CHECK(listed == Names{"album.png/1.png", "box 1/é.Jpeg", "P2.JPG", "p02b.tif", "p10.png"});

  check_refused([&] { list_page_files(*this / "absent"); }, {"absent", "No such file"});
  add({"none/notes.txt"});
  check_refused([&] { list_page_files(*this / "none"); }, {"none", "no pages"});
}

TEST_CASE("natural order follows the numbers, and never ties") {
  cv::RNG random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const unsigned a = random.next() >> random(32), b = random.next() >> random(32);
    if (a != b) CHECK(natural_less("p00" + std::to_string(a) + "v", "P" + std::to_string(b) + "r") == (a < b));
  }
  CHECK(natural_less("a01", "a1") != natural_less("a1", "a01"));
}

TEST_CASE_FIXTURE(Folders, "pages pair by name, whatever the extension or the spelling of an accent") {
  add({"in/10.JPG", "in/2.png", "in/sub/2.png", "in/e\u0301.png", "gt/10.png", "gt/2.tif", "gt/sub/2.bmp", "gt/é.png"});
  const auto pairs = match();
  REQUIRE(names_of(pairs) == Names{"2", "10", "sub/2", "é"});
  CHECK(pairs[1].degraded.file == *this / "in/10.JPG");
  CHECK(pairs[1].clean.file == *this / "gt/10.png");
  CHECK(names_of(match("in/10.JPG", "gt")) == Names{"10"});
}

TEST_CASE_FIXTURE(Folders, "one error names every problem, although the counts agree") {
  add({"in/1.png", "in/2.png", "in/10.png", "gt/1.png", "gt/3.png", "gt/10.png"});
  check_refused([&] { match(); }, {"in/2.png", "gt/3.png"});
  add({"in/1.jpg"});
  write_file(*this / "gt/10.png", "");
  check_refused([&] { match(); }, {"in/2.png", "gt/3.png", "in/1.jpg and", "in/1.png", "gt/10.png: it is empty"});
  check_refused([&] { match("in", "absent"); }, {"absent", "No such file"});
}

TEST_CASE_FIXTURE(Folders, "restored pages pair with the multi-page file that they came from") {
  write_file(*this / "gt/book.tif", tiff_of({{flat(10)}, {flat(20)}, {flat(30)}}));
  add({"in/book.png", "in/book-2.png"});
  check_refused([&] { match(); }, {"page 3 of 3", "book.tif", "book-3"});
  check_refused([&] { match("in/book.png", "gt/book.tif"); }, {"book.png has 1", "book.tif has 3"});
  check_refused([&] { match("in/book.png", "gt"); }, {"page 2 of 3"});

  add({"in/book-3.png"});
  for (const char* clean : {"gt", "gt/book.tif"}) {
    const auto pairs = match("in", clean);
    REQUIRE(names_of(pairs) == Names{"book", "book-2", "book-3"});
    CHECK(same_pixels(read_pair(files, pairs[2], Colour::kGrey).clean, flat(30)));
  }
  add({"gt/book-2.png"});
  check_refused([&] { match(); }, {"both named book-2"});
}

TEST_CASE_FIXTURE(Folders, "a pair has one size and one colour") {
  write_png(*this / "in/a.png", random_pixels({4, 4}, CV_8UC3, 1), 150);
  add({"gt/a.png"});
  const PagePair pair = read_pair(files, match().at(0), Colour::kAsStored);
  CHECK(pair.clean.type() == CV_8UC3);
  CHECK(pair.dpi == 150);
  write_png(*this / "gt/a.png", flat(0, {5, 4}));
  check_refused([&] { read_pair(files, match().at(0), Colour::kGrey); }, {"4x4", "in/a.png", "5x4", "gt/a.png"});
}

TEST_CASE_FIXTURE(Folders, "a set needs train and test, and may have val and text") {
  add({"train/degraded/a.png", "train/clean/a.png", "test/degraded/b.png"});
  check_refused([&] { load_pair_set(path(), Colour::kGrey); }, {"test/clean"});
  add({"test/clean/b.png"});
  write_file(*this / "test/text/b.txt", "words\r\n");
  const PairSet set = load_pair_set(path(), Colour::kRgb);
  CHECK(names_of(set.train) == Names{"a"});
  CHECK(set.val.empty());
  CHECK(set.train.at(0).degraded.type() == CV_8UC3);
  CHECK(!set.train.at(0).text);
  CHECK(set.test.at(0).text == "words\n");

  add({"Validation/degraded/c.png", "Validation/clean/c.png"});
  check_refused([&] { load_pair_set(path(), Colour::kGrey); }, {"Validation", "rename it to val"});
}

TEST_CASE_FIXTURE(Folders, "transcripts may lie beside the pages, and then every page of the split needs one") {
  add({"train/degraded/a.png", "train/clean/a.png", "test/degraded/b.png", "test/clean/b.png", "test/degraded/c.png",
       "test/clean/c.png"});
  write_file(*this / "train/degraded/a.gt.txt", "one");
  write_file(*this / "test/clean/c.txt", "three");
  check_refused([&] { load_pair_set(path(), Colour::kGrey); }, {"test/clean/b.txt"});
  write_file(*this / "test/clean/b.txt", "two");
  const PairSet set = load_pair_set(path(), Colour::kGrey);
  CHECK(set.train.at(0).text == "one");
  CHECK(set.test.at(1).text == "three");
}

TEST_CASE("drawn pages depend on the seed, the split and the index alone") {
  const auto draw = [](uint64_t seed, int count) { return draw_pair_set({seed, count, 160, 64}); };
  std::set<std::string> distinct;
  for (const PairSet& set : {draw(42, 100), draw(43, 100)}) {
    CHECK(std::vector{set.train.size(), set.val.size(), set.test.size()} == std::vector<size_t>{70, 10, 20});
    for (const auto& split : {set.train, set.val, set.test}) {
      for (const PagePair& pair : split) distinct.insert(encode_png(pair.degraded));
    }
  }
  CHECK(distinct.size() == 200);

  const PagePair among_many = draw(42, 30).test.at(0);
  const ThreadCount one(1);
  CHECK(same_pixels(draw(42, 3).test.at(0).degraded, among_many.degraded));
  check_refused([&] { draw(1, 2); }, {"data.count"});
}

TEST_CASE("a drawn page shows its clean page's text, soiled") {
  for (const PagePair& pair : draw_pair_set({.count = 5, .channels = 3}).train) {
    REQUIRE(pair.degraded.type() == CV_8UC3);
    const cv::Mat clean = convert_colour(pair.clean, Colour::kGrey);
    CHECK(cv::mean(pair.degraded, clean < 64)[0] + 40 < cv::mean(pair.degraded, clean == 255)[0]);
    CHECK(cv::PSNR(pair.degraded, pair.clean) < 20);
  }
}

}  // namespace
}  // namespace inkmend
