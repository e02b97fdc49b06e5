// What becomes of a form's ink, with stand-ins for the network.
#include "experiments/restoration/form_job.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/form_maker.h"
#include "eval/scores.h"
#include "experiments/restoration/tabletop.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

constexpr Signature kPublished{.sees_blank = true, .fuses = true, .learns_whole_page = false};
constexpr Signature kWholePage{.sees_blank = true, .fuses = true};

const FormPage& own_page() {
  static const Form form = load_form({});
  return form.pages[0];
}

cv::Mat filled_page(int index, double marks) {
  static const Form form = load_form({});
  const FormMaker maker({.count = 100, .marks = marks}, form);
  return draw_clean_page(maker.invent(Split::kTest, index), form);
}

cv::Mat restored(const cv::Mat& scan, const cv::Mat& raw, const FormMethod& method) {
  return form_job({scan, own_page().blank, own_page().mask, 200}, method).finish(raw);
}

PageScores scores_of(const cv::Mat& page, const cv::Mat& clean) {
  return score_page(page, clean, InkRule::kGlobal, FormTruth{own_page().blank, own_page().mask, {}});
}

cv::Mat scan_of(const cv::Mat& clean, uint32_t seed) {
  return degrade(clean, 200, {{{"resampling", 120}, {"noise", 20}, {"contrast", 0.7}, {"blur", 0.1}}, seed});
}

cv::Mat in_shadow(const cv::Mat& scan) {
  cv::Mat light(scan.size(), CV_8U, 200), lit;
  cv::circle(light, {500, 1700}, 600, 85, cv::FILLED);
  cv::blur(light, light, {15, 15});
  cv::multiply(scan, light, lit, 1.0 / 255);
  return lit;
}

TEST_CASE("form: the published fusion weighs the output by the mask, and shows the network the scan as it is") {
  const auto row = [](uint8_t a, uint8_t b, uint8_t c) { return cv::Mat(cv::Matx<uint8_t, 1, 3>(a, b, c)); };
  const AlignedForm form{row(1, 2, 3), row(250, 200, 250), row(kBackground, kStructure, kEditable), 200};
  const PageJob job = form_job(form, {kPublished, true});
  CHECK(job.input.at<cv::Vec2b>(1) == cv::Vec2b(2, 200));
  CHECK(same_pixels(job.finish(row(0, 100, 30)), row(250, 150, 30)));

  const PageJob unfused = form_job(form, {{}, true});
  CHECK(same_pixels(unfused.input, form.scan));
  CHECK(same_pixels(unfused.finish(row(0, 100, 30)), row(0, 100, 30)));
}

TEST_CASE("form: marks outside the fields survive unless the published fusion is asked for") {
  for (const int index : {0, 1}) {
    INFO("document ", index);
    const cv::Mat clean = filled_page(index, 1), scan = index == 0 ? scan_of(clean, 1) : in_shadow(scan_of(clean, 2));
    // As an output that no loss has reached: right in the fields, and anything elsewhere.
    cv::Mat raw = random_pixels(clean.size(), CV_8U, 1);
    clean.copyTo(raw, own_page().mask == kEditable);
    const PageScores kept = scores_of(restored(scan, raw, {kPublished}), clean);
    CHECK(kept.marks_kept.value() >= 0.98);
    CHECK(kept.false_ink.value() < 1e-3);
    CHECK(scores_of(restored(scan, raw, {kPublished, true}), clean).marks_kept.value() < 0.1);
  }
}

TEST_CASE("form: a network that knows the whole page draws the marks, and what it drops comes from the scan") {
  const cv::Mat clean = filled_page(2, 1), scan = scan_of(clean, 3);
  const PageScores drawn = scores_of(restored(scan, clean, {kWholePage}), clean);
  CHECK(drawn.marks_kept.value() > 0.999);
  CHECK(drawn.psnr.value() > scores_of(restored(scan, clean, {kPublished}), clean).psnr.value());

  const cv::Mat dropped = restored(scan, own_page().blank, {kWholePage});
  const cv::Mat writing = (own_page().blank - clean > 128);
  CHECK(cv::countNonZero(writing & (dropped < 128)) >= 0.98 * cv::countNonZero(writing));
}

TEST_CASE("form: a mark that only the network sees is not drawn") {
  const cv::Mat clean = filled_page(2, 0);
  cv::Mat raw = clean.clone();
  const cv::Rect margin(10, 600, 40, 200);
  raw(margin) = 0;
  const cv::Mat scan = degrade(clean, 200, {{{"noise", 5}}, 1});
  CHECK(cv::countNonZero(restored(scan, raw, {kWholePage})(margin) < 128) == 0);
}

TEST_CASE("form: noise, shadow and a copier's threshold do not become ink") {
  const cv::Mat clean = filled_page(3, 0);
  const std::vector scans{in_shadow(scan_of(clean, 4)), degrade(clean, 200, {{{"noise", 50}}, 5}),
                          degrade(clean, 200, {{{"noise", 25}, {"threshold", 0.8}}, 6}),
                          degrade(clean, 200, {{{"blur", 0.1}, {"threshold", 0.85}}, 7})};
  for (const cv::Mat& scan : scans)
    CHECK(scores_of(restored(scan, clean, {kPublished}), clean).false_ink.value() < 1e-3);
  CHECK(same_pixels(restored(own_page().blank, own_page().blank, {kWholePage}), own_page().blank));
}

TEST_CASE("form: a decimal point, a pencil line and a broad black bar are all kept") {
  cv::Mat page = own_page().blank.clone();
  cv::circle(page, {40, 600}, 1, 30, cv::FILLED);
  cv::line(page, {20, 800}, {60, 900}, 190, 2);
  const cv::Rect bar(200, 1750, 300, 80);
  page(bar) = 15;
  const cv::Mat result =
      restored(degrade(page, 200, {{{"noise", 4}, {"blur", 0.06}}, 1}), own_page().blank, {kPublished});
  CHECK(result.at<uint8_t>(600, 40) < 128);
  CHECK(result.at<uint8_t>(850, 40) <= 190);
  CHECK(cv::countNonZero(result(bar) < 128) > 0.98 * bar.area());
}

cv::Mat restored_from_quiet_scan(const cv::Mat& page) {
  return restored(degrade(page, 200, {{{"noise", 4}, {"blur", 0.08}}, 1}), own_page().blank, {kPublished});
}

TEST_CASE("form: a stroke of hard pencil is kept from end to end") {
  cv::Mat page = own_page().blank.clone();
  page(cv::Rect(200, 1800, 300, 2)) = 222;
  CHECK(cv::countNonZero(restored_from_quiet_scan(page)(cv::Rect(200, 1800, 300, 1)) < 235) >= 294);
}

TEST_CASE("form: a solid stamp and highlighter keep their grey, but a shadow as small does not") {
  cv::Mat light(own_page().blank.size(), CV_8U, 255);
  cv::circle(light, {800, 1810}, 60, 120, cv::FILLED);
  cv::GaussianBlur(light, light, {}, 12);
  const cv::Rect stamp(1200, 1720, 220, 150), highlight(200, 1780, 300, 45);
  light(stamp) = 110;
  light(highlight) = 190;
  const cv::Mat result = restored_from_quiet_scan(own_page().blank.mul(light, 1.0 / 255));
  CHECK(cv::mean(result(stamp))[0] == doctest::Approx(110).epsilon(0.1));
  CHECK(cv::mean(result(highlight))[0] == doctest::Approx(190).epsilon(0.1));
  CHECK(cv::mean(result(cv::Rect(770, 1780, 60, 60)))[0] > 250);
}

int added_to_blank(const cv::Mat& result) { return cv::countNonZero(own_page().blank - result > 50); }

TEST_CASE("form: print that is out of focus at one side is not drawn again, but a stroke through it is") {
  const auto photo_of = [](const cv::Mat& page) {
    cv::Mat photo = page.clone();
    for (int x = 0; x < 500; x += 20) {
      const cv::Rect strip(x, 0, 20, page.rows);
      cv::GaussianBlur(page(strip), photo(strip), {}, 2.6 - x / 250.0);
    }
    return photo;
  };
  cv::Mat page = own_page().blank.clone();
  CHECK(added_to_blank(restored_from_quiet_scan(photo_of(page))) < 20);
  const cv::Rect stroke(100, 2000, 120, 3);
  page(stroke) = cv::min(page(stroke), 60);
  CHECK(cv::countNonZero(restored_from_quiet_scan(photo_of(page))(stroke) < 128) > 0.95 * stroke.area());
}

TEST_CASE("form: the table beside a sheet is left out, but not ink at its edge or in a shadow along it") {
  cv::Mat page = own_page().blank.clone();
  const cv::Rect to_the_edge(0, 1800, 70, 3), in_shade(1675, 600, 3, 20), ruled(40, 300, 3, 500);
  for (const cv::Rect& stroke : {to_the_edge, in_shade, ruled}) page(stroke) = 40;
  cv::Mat shade = page.colRange(1660, 1700);
  shade *= 0.6;
  cv::Mat table(page.size(), CV_8U, cv::Scalar(0)), unseen = table.clone();
  cv::fillConvexPoly(table, std::vector<cv::Point>{{0, 0}, {1699, 0}, {1699, 8}, {0, 45}}, 255);
  cv::fillConvexPoly(table, std::vector<cv::Point>{{0, 0}, {30, 0}, {5, 2199}, {0, 2199}}, 255);
  unseen(cv::Rect(0, 0, 900, 12)) = 255;
  for (const int level : {10, 150}) {
    CAPTURE(level);
    cv::Mat(level + random_pixels(page.size(), CV_8U, 1) / 10).copyTo(page, table);
    cv::Mat scan = degrade(page, 200, {{{"noise", 4}, {"blur", 0.08}}, 1});
    scan.setTo(250, unseen);
    const AlignedForm form{scan, own_page().blank, own_page().mask, 200, unseen};
    const cv::Mat result = form_job(form, {kPublished}).finish(own_page().blank);
    CHECK(cv::countNonZero(table & (result < 200)) < 20);
    for (const cv::Rect& stroke : {to_the_edge & cv::Rect(14, 0, 99, 2200), in_shade, ruled})
      CHECK(cv::countNonZero(result(stroke) < 128) == stroke.area());
  }
}

TEST_CASE("form: a bar that is printed up to the border is not taken for the table") {
  cv::Mat blank(300, 600, CV_8U, 255), scan = blank.clone();
  blank.rowRange(0, 60) = 0;
  scan.rowRange(0, 58) = 0;
  CHECK(same_pixels(without_table(scan, blank, {}, 200), scan));
  CHECK(cv::countNonZero(without_table(scan, cv::Mat(300, 600, CV_8U, 255), {}, 200) < 245) == 0);
}

TEST_CASE("form: the stray dots of dithering are left out, but not a decimal point among them") {
  cv::Mat1b page = own_page().blank.clone();
  cv::RNG random(1);
  for (int i = 0; i < 3000; ++i) page(random.uniform(0, page.rows), random.uniform(0, page.cols)) = 0;
  const cv::Rect point(40, 600, 2, 2);
  page(point) = 0;
  const cv::Mat result = restored(page, own_page().blank, {kPublished});
  CHECK(added_to_blank(result) < 100);
  CHECK(cv::countNonZero(result(point) < 128) == 4);
}

TEST_CASE("form: light that falls off steeply towards the border is no mark") {
  cv::Mat page = own_page().blank.clone();
  for (int x = 0; x < 60; ++x) page.col(x) *= 0.5 + x / 120.0;
  CHECK(cv::countNonZero(restored_from_quiet_scan(page).colRange(0, 60) < 235) == 0);
}

TEST_CASE("form: strokes that a blur has joined keep a lighter gap between them") {
  cv::Mat page = own_page().blank.clone();
  for (const int y : {1800, 1806}) page(cv::Rect(200, y, 300, 2)) = 0;
  const cv::Mat result = restored(degrade(page, 200, {{{"noise", 4}, {"blur", 0.2}}, 1}), page, {kPublished});
  const auto level_at = [&](int y) { return cv::mean(result(cv::Rect(220, y, 260, 2)))[0]; };
  CHECK(level_at(1803) > std::max(level_at(1800), level_at(1806)) + 30);
}

TEST_CASE("form: print is not put back over a label, but is where it has only faded") {
  cv::Mat page = own_page().blank.clone();
  const cv::Rect on_text(870, 1975, 600, 110), on_bar(1100, 90, 340, 70), faded(80, 1975, 600, 110);
  for (const cv::Rect& label : {on_text, on_bar}) {
    cv::Mat paper = page(label);
    paper = 255;
    for (int y = 28; y < label.height; y += 34)
      cv::putText(paper, "RECEIVED 2024-00123, folio 12 of 31", {8, y}, 0, 0.9, 0, 2);
  }
  page(faded) = 255;
  const cv::Mat result = restored_from_quiet_scan(page);
  for (const cv::Rect& label : {on_text, on_bar}) {
    CHECK(cv::countNonZero((result(label) < 128) != (page(label) < 128)) < 0.02 * label.area());
  }
  CHECK(same_pixels(result(faded), own_page().blank(faded)));
}

}  // namespace
}  // namespace inkmend
