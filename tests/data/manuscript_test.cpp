#include "data/manuscripts/manuscript.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "data/drawing/typesetting.h"
#include "data/files/atomic_file.h"
#include "data/files/hdf5_group.h"
#include "data/manuscripts/degradation.h"
#include "data/manuscripts/manuscript_file.h"
#include "data/manuscripts/page_text.h"
#include "data/pages/page_writer.h"
#include "data/text/unicode.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

ManuscriptConfig small(ManuscriptStyle style = ManuscriptStyle::kLjt) {
  const bool ljt = style == ManuscriptStyle::kLjt;
  return {.style = style, .count = 10, .width = ljt ? 301 : 601, .height = ljt ? 120 : 200};
}

cv::Mat draw(const std::string& text) {
  return typeset(text, {"Tibetan Machine Uni", 60, 200, {50, 0, 300, 200}}, {400, 200}).coverage;
}

void check_same(const std::vector<PagePair>& pairs, const ManuscriptMaker& maker, Split split) {
  REQUIRE(std::ssize(pairs) == maker.size(split));
  for (int i = 0; i < maker.size(split); ++i) {
    const PagePair made = maker.make(split, i).pair;
    CHECK(pairs[i].name == made.name);
    CHECK(pairs[i].text == made.text);
    CHECK(pairs[i].dpi == made.dpi);
    CHECK(same_pixels(pairs[i].clean, made.clean));
    CHECK(same_pixels(pairs[i].degraded, made.degraded));
  }
}

TEST_CASE("a Tibetan stack is shaped as one letter, deep and unclipped") {
  const cv::Rect letter = cv::boundingRect(draw("\u0F66")), stack = cv::boundingRect(draw("\u0F66\u0F92\u0FB2\u0F74"));
  CHECK(stack.width < 1.4 * letter.width);
  CHECK(stack.height > 1.7 * letter.height);
  CHECK(stack.y > 0);
  CHECK(stack.br().y < 200);
  check_refused([] { draw("a\U0010FFF0"); }, {"U+10FFF0"});
}

TEST_CASE("the transcript holds the lines that were drawn, and no more") {
  const TextBlock two_lines{"DejaVu Sans Mono", 20, 30, {10, 10, 130, 70}};  // ten letters a line
  const TypesetText page = typeset("one two three four five six", two_lines, {150, 90});
  CHECK(page.text == "one two\nthree four\n");
  CHECK(same_pixels(page.coverage, typeset("one two three four", two_lines, {150, 90}).coverage));
}

TEST_CASE("made-up syllables shape without dotted circles, and are in NFC") {
  cv::RNG random(1);
  const std::string text = made_up_tibetan(30'000, random);
  CHECK(to_nfc(text) == text);
  // A sign with no letter to stand on is what earns a dotted circle.
  for (const char* end : {"་", " ", "།"}) {
    for (const char* sign : {"ི", "ུ", "ེ", "ོ", "ྱ", "ྲ", "་"}) CHECK(text.find(std::string(end) + sign) == text.npos);
  }
}

TEST_CASE("the splits of a long text share no word, and a short text goes round") {
  std::string text;
  for (int i = 0; i < 1000; ++i) text += "é" + std::to_string(i) + "x ";
  cv::RNG random(2);
  std::map<std::string, Split> owners;
  for (int trial = 0; trial < 90; ++trial) {
    const Split split = kSplits[trial % 3];
    std::istringstream passage(passage_of(text, split, 300, random));
    CHECK(passage.str().size() >= 300);
    for (std::string word; passage >> word;) {
      CHECK((word.starts_with("é") && word.ends_with('x')));
      CHECK(owners.emplace(word, split).first->second == split);
    }
  }
  CHECK(passage_of("ab", Split::kTest, 8, random) == "ab ab ab ");
  const std::string no_breaks = passage_of("…………", Split::kTest, 20, random);
  CHECK(collapse_spaces(no_breaks).find("\uFFFD") == std::string::npos);
}

TEST_CASE("stroke width is measured in pixels") {
  for (const int width : {3, 8}) {
    cv::Mat page(200, 200, CV_8U, cv::Scalar(220));
    page.colRange(50, 50 + width) = 30;
    CHECK(stroke_width_of(page) == doctest::Approx(width));
  }
}

TEST_CASE("severity 0 changes nothing, and more does more harm without moving the page") {
  for (const ManuscriptStyle style : {ManuscriptStyle::kLjt, ManuscriptStyle::kBjt}) {
    ManuscriptConfig config = small(style);
    config.channels = 3;
    double last_error = -1;
    for (const double severity : {0.0, 0.5, 1.0}) {
      config.severity = severity;
      const PagePair pair = ManuscriptMaker(config).make(Split::kTrain, 0).pair;
      REQUIRE(pair.degraded.type() == CV_8UC3);
      const double error = cv::norm(pair.degraded, pair.clean);
      CHECK((error == 0) == (severity == 0));
      CHECK(error > last_error);
      last_error = error;

      cv::Mat likeness;
      cv::matchTemplate(pair.degraded, pair.clean(cv::Rect(3, 3, config.width - 6, config.height - 6)), likeness,
                        cv::TM_CCOEFF);
      cv::Point best;
      cv::minMaxLoc(likeness, nullptr, nullptr, nullptr, &best);
      CHECK(best == cv::Point(3, 3));
    }
  }
}

TEST_CASE("neighbouring seeds share no manuscript page") {
  std::set<std::string> texts;
  for (const uint64_t seed : {42, 43}) {
    ManuscriptConfig config = small();
    config.seed = seed;
    config.count = 100;
    const ManuscriptMaker maker(config);
    for (const Split split : kSplits) {
      for (int i = 0; i < maker.size(split); ++i) texts.insert(maker.make(split, i).pair.text.value_or(""));
    }
  }
  CHECK(texts.size() == 200);
}

TEST_CASE("a set is the same bytes for any thread count, and comes back from the file and from folders") {
  for (const ManuscriptStyle style : {ManuscriptStyle::kLjt, ManuscriptStyle::kBjt}) {
    const ScratchFolder folder;
    ManuscriptConfig config = small(style);
    config.channels = style == ManuscriptStyle::kLjt ? 3 : 1;
    int reported = 0;
    write_manuscript_file(folder / "set.h5", config, [&](int done, int) { reported = done; });
    CHECK(reported == 10);
    {
      const ThreadCount one(1);
      write_manuscript_file(folder / "serial.h5", config);
    }
    CHECK((bytes_of(folder / "set.h5") == bytes_of(folder / "serial.h5")));

    const ManuscriptMaker maker(config);
    const Hdf5Group parameters = Hdf5Group::open_file(folder / "set.h5").group("test/000001/parameters");
    for (const auto& entry : maker.make(Split::kTest, 1).parameters)
      CHECK(parameters.number(entry.first) == entry.second);
    export_manuscript_file(folder / "set.h5", folder / "pages");
    for (const PairSet& set :
         {load_manuscript_file(folder / "set.h5"), load_pair_set(folder / "pages", Colour::kAsStored)}) {
      check_same(set.train, maker, Split::kTrain);
      check_same(set.val, maker, Split::kVal);
      check_same(set.test, maker, Split::kTest);
    }
    check_refused([&] { export_manuscript_file(folder / "pages", folder / "again"); }, {"pages"});
    write_png(folder / "pages/test/clean/stale.png", cv::Mat::zeros(2, 2, CV_8U));
    check_refused([&] { export_manuscript_file(folder / "set.h5", folder / "pages"); }, {"stale.png"});
  }
}

TEST_CASE("a stored set is reused only while it is whole and its sources are unchanged") {
  const ScratchFolder folder;
  const auto file = folder / "set.h5";
  ManuscriptConfig config = small();
  config.text = folder / "text.txt";
  write_file(config.text, "\xEF\xBB\xBFone\r\ntwo");
  const auto matches = [&](const ManuscriptConfig& wanted) {
    return StoredSet(file, kManuscriptSet).text("recipe") == ManuscriptMaker(wanted).recipe();
  };
  check_refused([&] { matches(config); }, {"set.h5", "no such file"});
  write_manuscript_file(file, config);
  CHECK(matches(config));
  CHECK(load_manuscript_file(file).test.at(0).text.value_or("").find("one two one") != std::string::npos);

  ManuscriptConfig harsher = config;
  harsher.severity = 1.01;
  CHECK(!matches(harsher));
  write_file(config.text, "one three");
  CHECK(!matches(config));

  std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
  check_refused([&] { load_manuscript_file(file); }, {"set.h5", "truncated"});
  Hdf5Group::write_file(file, [](const Hdf5Group& later) {
    later.set("format", "inkmend manuscripts");
    later.set("format_version", int64_t{2});
  });
  check_refused([&] { load_manuscript_file(file); }, {"set.h5", "version 2"});
}

TEST_CASE("the user's clean pages are each used once, with their transcripts") {
  const ScratchFolder folder;
  for (int i = 0; i < 10; ++i) {
    write_png(folder / ("leaf " + std::to_string(i) + ".png"), random_pixels({30 + i, 20}, CV_8U, i + 1));
    write_file(folder / ("leaf " + std::to_string(i) + ".txt"), std::to_string(i));
  }
  const ManuscriptMaker maker({.style = ManuscriptStyle::kBjt, .pages = folder.path()});
  std::set<std::string> names;
  for (const Split split : kSplits) {
    for (int i = 0; i < maker.size(split); ++i) {
      const PagePair pair = maker.make(split, i).pair;
      names.insert(pair.name);
      CHECK(same_pixels(pair.clean, read_page(folder / (pair.name + ".png"), Colour::kGrey).pixels));
      CHECK(pair.degraded.size() == pair.clean.size());
      CHECK(pair.text == pair.name.substr(5));
    }
  }
  CHECK(names.size() == 10);
  check_refused([&] { ManuscriptMaker({.count = 11, .pages = folder.path()}); }, {"only 10", "data.count"});
}

TEST_CASE("a bad manuscript config names its key") {
  check_refused([] { ManuscriptMaker({.count = 2}); }, {"data.count"});
  check_refused([] { ManuscriptMaker({.height = 20}); }, {"data.height"});
  check_refused([] { ManuscriptMaker({.severity = -1}); }, {"data.severity"});
  check_refused([] { ManuscriptMaker({.font = "No Such Font"}); }, {"data.font", "No Such Font"});
  check_refused([] { ManuscriptMaker({.width = 500, .pages = "scans"}); }, {"data.width", "own size"});
  check_refused([] { manuscript_style_named("xjt"); }, {"xjt", "ljt or bjt"});
}

}  // namespace
}  // namespace inkmend
