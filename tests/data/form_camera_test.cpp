// The steps of the chain, and the pens, that go beyond the published ones.
#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/camera.h"
#include "data/forms/synthesis/form_maker.h"
#include "data/forms/synthesis/pose.h"
#include "data/grey_levels.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

constexpr double kDpi = 50.8;  // two pixels a millimetre

cv::Mat sheet_of(int level) { return {560, 430, CV_8U, cv::Scalar(level)}; }

const Form& own_form() {
  static const Form form = load_form({});
  return form;
}

TEST_CASE("camera: curl moves print as far as stated, to where the pose says, and none out of the scan") {
  for (uint32_t seed = 1; seed <= 5; ++seed) {
    const Degradation steps{{{"curl", 4}, {"rotation", 2}}, seed};
    const Pose pose({430, 560}, kDpi, steps), unturned({430, 560}, kDpi, {{{"curl", 4}}, seed});
    double deepest = 0;
    for (int y = 0; y <= 560; y += 35) {
      for (int x = 0; x <= 430; x += 43)
        deepest = std::max(deepest, cv::norm(unturned.to_page(cv::Point(x + 8, y + 8)) - cv::Point2d(x, y)));
    }
    CHECK(std::abs(deepest - 8) < 0.3);

    for (const cv::Point dot : {cv::Point(2, 2), cv::Point(427, 557), cv::Point(200, 300)}) {
      cv::Mat page = sheet_of(255);
      page(cv::Rect(dot - cv::Point(2, 2), cv::Size(5, 5))) = 0;
      const cv::Moments ink = cv::moments(255 - degrade(page, kDpi, steps));
      CHECK(cv::norm(pose.to_page({ink.m10 / ink.m00, ink.m01 / ink.m00}) - cv::Point2d(dot)) < 0.1);
    }
  }
}

TEST_CASE("camera: a shadow takes its share of the light from a part of the sheet, which its seed chooses") {
  const cv::Mat scan = degrade(sheet_of(200), kDpi, {{{"shadow", 0.6}}, 1});
  CHECK(quantile_of(scan, 0.05) == 80);
  CHECK(quantile_of(scan, 0.8) == 200);
  CHECK(!same_pixels(degrade(sheet_of(200), kDpi, {{{"shadow", 0.6}}, 2}), scan));
}

TEST_CASE("camera: warm light dims paper unevenly, and darkens blue ink but not grey") {
  const cv::Mat scan = degrade(sheet_of(255), kDpi, {{{"light", 1}}, 1});
  // 0.299 + 0.587 * 0.65 + 0.114 * 0.2 of white.
  CHECK(cv::norm(scan, cv::NORM_INF) == 179);
  CHECK(quantile_of(scan, 0.01) < 176);

  const auto level_of = [](double blue, double warmth) {
    cv::Mat1b page = sheet_of(255);
    draw({.strokes = {{{10, 20}, {50, 20}}}, .pen = 8, .grey = 80, .blue = blue}, page, colour_of_light(warmth));
    return page(20, 30);
  };
  CHECK(level_of(0, 1) == 80);
  CHECK(level_of(120, 0) == 80);
  CHECK(level_of(120, 1) == 69);  // red and green at 64.6, and blue at 200
  CHECK(level_of(120, -1) > 80);
}

TEST_CASE("camera: dithering keeps the tone in one bit, but for the palest tints") {
  const cv::Mat dots = degrade(sheet_of(64), kDpi, {{{"dither", 0}}, 1});
  CHECK(cv::countNonZero((dots != 0) & (dots != 255)) == 0);
  CHECK(std::abs(cv::mean(dots(cv::Rect(100, 100, 20, 20)))[0] - 64) < 4);
  CHECK(same_pixels(degrade(sheet_of(210), kDpi, {{{"dither", 0.2}, {"brightness", -30}}, 1}), sheet_of(255)));
}

TEST_CASE("camera: JPEG loses more at a lower quality, and ends in flat blocks of 8 pixels") {
  const cv::Mat page = own_form().pages[0].blank(cv::Rect(100, 300, 203, 101));
  const auto at = [&](double quality) { return degrade(page, 200, {{{"jpeg", quality}}, 1}); };
  CHECK(cv::PSNR(at(95), page) > 40);
  CHECK(cv::PSNR(at(30), page) < 32);
  CHECK(cv::PSNR(at(30), page) > 24);
  const cv::Mat1b coarse = degrade(sheet_of(128), kDpi, {{{"noise", 5}, {"jpeg", 1}}, 1});
  CHECK(cv::countNonZero(coarse(cv::Rect(8, 8, 8, 8)) != coarse(8, 8)) == 0);
}

TEST_CASE("camera: the new steps leave the published ones as drawn, and a 1-bit scan has none of a photo's") {
  ChainConfig config;
  config.curl.probability = config.light.probability = config.shadow.probability = config.jpeg.probability = 1;
  config.dither.probability = 0.3;
  for (uint64_t i = 1; i <= 200; ++i) {
    auto steps = draw_degradation(config, scramble(i)).steps;
    const size_t bits = steps.count("threshold") + steps.erase("dither");
    CHECK(bits <= 1);
    CHECK(steps.erase("light") + steps.erase("shadow") + steps.erase("jpeg") == 3 - 3 * bits);
    CHECK(steps.erase("curl") == 1);
    CHECK(steps == draw_degradation({}, scramble(i)).steps);
  }
}

TEST_CASE("camera: the recipe names a new key only where it is on") {
  const std::string published = FormMaker({}, own_form()).recipe();
  CHECK(published.ends_with("threshold: {probability: 0.1, range: [0.72, 0.84]}\n"));
  CHECK(published.find("pens") == published.npos);
  CHECK(FormMaker({.even_light = true}, own_form()).recipe() == published);
  const std::string recipe = FormMaker({.pens = 0.5, .chain = {.jpeg = {1, 20, 30}}}, own_form()).recipe();
  CHECK(recipe.find("pens: 0.5\n") != recipe.npos);
  CHECK(recipe.ends_with("jpeg: {probability: 1, range: [20, 30]}\n"));
}

TEST_CASE("camera: pens change only what a hand did, and pressure varies along a stroke") {
  const FormMaker plain({.handwriting = 0.5, .marks = 1}, own_form());
  const FormMaker pens({.handwriting = 0.5, .marks = 1, .pens = 1}, own_form());
  int pencils = 0, ballpoints = 0, typed = 0;
  const auto compare = [&](const Writing& was, const Writing& now) {
    CHECK((now.text == was.text && now.at == was.at && now.thickening <= was.thickening));
    CHECK((now.pressure > 0) == (was.tremor > 0));
    ++(now.grain > 0 ? pencils : now.blue > 0 ? ballpoints : typed);
  };
  for (int index = 0; index < 4; ++index) {
    const DocumentRecord was = plain.invent(Split::kTest, index), now = pens.invent(Split::kTest, index);
    for (size_t i = 0; i < was.values.size(); ++i) compare(was.values[i].writing, now.values.at(i).writing);
    for (size_t i = 0; i < was.marks.size(); ++i) compare(was.marks[i], now.marks.at(i));
  }
  CHECK(std::min({pencils, ballpoints, typed}) > 10);

  cv::Mat page = sheet_of(255);
  draw({.strokes = {{{10, 20}, {420, 20}}}, .pen = 4, .grey = 100, .pressure = 0.8, .seed = 1}, page);
  const cv::Mat middle = page(cv::Rect(10, 20, 410, 1));
  CHECK(quantile_of(middle, 0.03) < 105);
  CHECK(quantile_of(middle, 0.95) > 140);
  CHECK(quantile_of(middle, 1) <= 162);  // which is 0.6 of its darkness
}

TEST_CASE("camera: a photographed document comes again from its record, and its pair is in register") {
  const FormConfig config{.handwriting = 1,
                          .pens = 1,
                          .chain = {.noise = {1, 5, 5},
                                    .threshold = {0, 0, 0},
                                    .curl = {1, 3, 3},
                                    .light = {1, 1, 1},
                                    .shadow = {1, 0.5, 0.5},
                                    .jpeg = {1, 60, 60}}};
  const DocumentRecord record = FormMaker(config, own_form()).invent(Split::kTest, 0);
  const Aligner aligner(own_form());
  const FormDocument document = make_document(record, own_form(), aligner);
  REQUIRE(document.alignment.refusal == "");
  const FormDocument again = make_document(parse_record(document.json), own_form(), aligner);
  CHECK(same_pixels(again.degraded, document.degraded));
  CHECK(again.json == document.json);

  const Pose pose(document.clean.size(), 200, record.degradation);
  double farthest = 0;
  for (const Entry& value : record.values) {
    const cv::Point2d place = (value.box.tl() + value.box.br()) / 2;
    farthest = std::max(farthest, cv::norm(pose.to_page(document.alignment.locate(place)) - place));
  }
  CHECK(farthest < 1);
}

}  // namespace
}  // namespace inkmend
