#include <opencv2/imgproc.hpp>

#include "data/alignment/curl.h"
#include "data/alignment/ink_map.h"
#include "data/parallel.h"
#include "tests/support/form_scans.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

Form form_with(const std::vector<cv::Mat>& blanks) {
  Form form{"drawn.pdf", 200, {}};
  for (const cv::Mat& blank : blanks) form.pages.push_back({blank, blank, {}});
  return form;
}

struct Drawn {
  cv::Mat blank = draw_blank(0);
  Form form = form_with({blank});
  Aligner aligner{form};
};

const Drawn& drawn() {
  static const Drawn shared;
  return shared;
}

Alignment accepted(const cv::Mat& scan, Warp warp = Warp::kFollowCurl, const Aligner& aligner = drawn().aligner) {
  Alignment found = aligner.align(scan, warp);
  REQUIRE(found.refusal == "");
  return found;
}

Alignment refused(const cv::Mat& scan, const std::string& reason) {
  Alignment found = drawn().aligner.align(scan);
  CHECK_MESSAGE(found.refusal.find(reason) != std::string::npos, "the refusal is: ", found.refusal);
  CHECK(found.pixels.empty());
  return found;
}

// The blank, with other words in `part`.
cv::Mat revised(cv::Rect part) {
  cv::Mat page = drawn().blank.clone();
  draw_blank(0, 1)(part).copyTo(page(part));
  return page;
}

Scan turned(const Scan& scan) {
  Scan result = scan;
  result.pixels = cv::Mat();
  cv::rotate(scan.pixels, result.pixels, cv::ROTATE_90_CLOCKWISE);
  result.to_page = [scan](cv::Point2d place) { return scan.to_page({place.y, scan.pixels.rows - 1 - place.x}); };
  return result;
}

TEST_CASE("alignment: degraded scans full of writing and stamps land within 0.3 px, at every quarter turn") {
  cv::RNG random(1);
  for (int turns = 0; turns < 4; ++turns) {
    CAPTURE(turns);
    Scan scan = scan_of(scribble_on(drawn().blank, random), {}, random);
    scan.pixels = degrade_heavily(scan.pixels, random);
    for (int i = 0; i < turns; ++i) scan = turned(scan);
    const Alignment found = accepted(scan.pixels, Warp::kHomography);
    CHECK(corner_error(found, scan) < 0.3);
    CHECK(found.inlier_ratio() > 0.7);
    CHECK(cv::norm(project(found.homography, found.locate({300, 400})) - cv::Point2d(300, 400)) < 1e-6);
  }
}

TEST_CASE("alignment: the pixels are the page's, with paper where the scan does not reach") {
  cv::RNG random(2);
  const cv::Mat page = scribble_on(drawn().blank, random) * 0.8;
  const cv::Rect shown(40, 0, 1660, 1900);
  const Alignment found = accepted(page(shown));
  CHECK(cv::PSNR(found.pixels(shown), page(shown)) > 40);
  CHECK(cv::boundingRect(found.covered) == shown);
  CHECK(cv::countNonZero((found.pixels != 204) & ~found.covered) == 0);
}

TEST_CASE("alignment: scans from 75 to 600 dpi, whose dithering becomes grey") {
  cv::RNG random(3);
  const Scan coarse = scan_of(drawn().blank, {.zoom = 75 / 200.0}, random);
  CHECK(corner_error(accepted(coarse.pixels), coarse) < 0.3);

  Scan fine = scan_of(drawn().blank, {.zoom = 3}, random);
  const cv::Mat chequers = cv::repeat(cv::Mat1b({2, 2}, {0, 255, 255, 0}), 120, 120);
  chequers.copyTo(fine.pixels(cv::Rect({450, 300}, chequers.size())));
  const Alignment found = accepted(fine.pixels);
  CHECK(corner_error(found, fine) < 0.3);
  const cv::Mat patch =
      found.pixels(cv::Rect(cv::Point(fine.to_page({570, 420})) - cv::Point(20, 20), cv::Size(40, 40)));
  CHECK(cv::countNonZero((patch < 120) | (patch > 135)) == 0);
}

TEST_CASE("alignment: a photo of curled paper in a hard shadow") {
  cv::RNG random(4);
  const cv::Mat page = scribble_on(drawn().blank, random);
  const Scan photo = scan_of(page, {.zoom = 1.5, .perspective = 0.06, .curl = 15}, random);
  const Alignment lit = accepted(photo.pixels);
  CHECK(cv::PSNR(lit.pixels(cv::Rect(100, 100, 1500, 2000)), page(cv::Rect(100, 100, 1500, 2000))) > 22);

  photo.pixels(cv::Rect(0, 1200, 1400, 2100)) *= 0.35;
  Alignment found = accepted(photo.pixels);
  CHECK(median_error(found, photo) < 0.3);
  found.locate = [back = found.homography.inv()](cv::Point2d place) { return project(back, place); };
  CHECK(median_error(found, photo) > 2);
}

// The most that `error`, the displacement of each place, differs between the ends of a stroke of 2.5 mm.
double worst_bending(const std::function<cv::Point2d(cv::Point2d)>& error) {
  double worst = 0;
  for (int y = 100; y < 2080; y += 10) {
    for (int x = 100; x < 1580; x += 10) {
      const cv::Point2d start(x, y);
      for (const cv::Point2d stroke : {cv::Point2d(20, 0), cv::Point2d(0, 20)})
        worst = std::max(worst, cv::norm(error(start + stroke) - error(start)));
    }
  }
  return worst;
}

TEST_CASE("alignment: following the curl does not bend writing, even where that mimics the print") {
  cv::RNG random(10);
  cv::Mat page = scribble_on(drawn().blank, random);
  // Patches of the print are traced again 6 px off, each in another direction, to lure the warp.
  for (int i = 0; i < 30; ++i) {
    const cv::Rect patch(random.uniform(100, 1500), random.uniform(100, 2000), 60, 40);
    page(patch) = cv::min(page(patch), drawn().blank(patch + cv::Point(i % 2 == 0 ? 6 : -6, i % 4 < 2 ? 6 : -6)));
  }
  const Scan scan = scan_of(page, 200, {{{"curl", 3}, {"rotation", 2}, {"noise", 15}, {"blur", 0.1}}, 1});
  const Alignment found = accepted(scan.pixels), flat = accepted(scan.pixels, Warp::kHomography);
  const auto bending_of = [&](const Alignment& alignment) {
    return worst_bending([&](cv::Point2d place) { return scan.to_page(alignment.locate(place)) - place; });
  };
  CHECK(median_error(found, scan) < 0.3);
  CHECK(median_error(flat, scan) > 2);
  CHECK(bending_of(found) < 0.8);
  CHECK(bending_of(found) < bending_of(flat) / 2);
}

TEST_CASE("alignment: the curl is too stiff to follow a piece that has been moved") {
  cv::Mat page = drawn().blank.clone();
  const cv::Rect torn(600, 900, 500, 400);
  drawn().blank(torn + cv::Point(14, 14)).copyTo(page(torn));
  refused(page, "near the middle");
}

TEST_CASE("alignment: following the curl leaves a flat scan as it is, and threads change no byte") {
  cv::RNG random(5);
  const cv::Mat scan = degrade_heavily(scan_of(scribble_on(drawn().blank, random), {}, random).pixels, random);
  const cv::Mat alone = [&] {
    const ThreadCount one(1);
    return accepted(scan, Warp::kHomography).pixels;
  }();
  const ThreadCount three(3);
  CHECK(same_pixels(accepted(scan).pixels, alone));
  const Aligner fresh(drawn().form);
  std::vector<cv::Mat> results(2);
  for_each_in_parallel(2, [&](int i) { results[i] = fresh.align(scan).pixels; });
  for (const cv::Mat& result : results) CHECK(same_pixels(result, alone));
}

TEST_CASE("alignment: finds the page, among empty ones and near copies") {
  const Form form =
      form_with({draw_blank(1), cv::Mat(2200, 1700, CV_8U, 255), drawn().blank, revised({0, 100, 1700, 100})});
  const Aligner aligner(form);
  cv::RNG random(6);
  for (const int page : {0, 2, 3}) {
    CHECK(accepted(scan_of(form.pages[page].blank, {}, random).pixels, Warp::kHomography, aligner).page == page);
  }
}

TEST_CASE("alignment: a blank printed in a pale colour") {
  const cv::Mat pale = drawn().blank * 0.1 + 229;
  const Form form = form_with({pale});
  cv::RNG random(8);
  const Scan scan = scan_of(scribble_on(pale, random), {}, random);
  CHECK(median_error(accepted(scan.pixels, Warp::kFollowCurl, Aligner(form)), scan) < 0.3);
}

TEST_CASE("alignment: a printed label over the small print is not taken for a revision") {
  cv::RNG random(9);
  for (const cv::Point corner : {cv::Point(900, 1909), cv::Point(150, 213)}) {
    cv::Mat page = drawn().blank.clone(), label = page(cv::Rect(corner, cv::Size(650, 200)));
    label = 255;
    for (int y = 25; y < label.rows; y += 29)
      cv::putText(label, "Received at desk 4, entry 2024-00123, folio 12 of 31", {8, y}, 0, 0.7, 0, 2);
    accepted(scan_of(page, {}, random).pixels);
  }
  refused(revised({900, 1900, 650, 200}), "near the bottom right");
}

TEST_CASE("alignment: refuses what is not the blank, and says why") {
  cv::RNG random(7);
  const cv::Mat& blank = drawn().blank;
  SUBCASE("another form") { refused(draw_blank(1), "it is not drawn.pdf"); }
  SUBCASE("a revision that keeps enough to give hundreds of inliers") {
    CHECK(refused(revised({0, 700, 1700, 1500}), "revision").inliers > 200);
  }
  SUBCASE("a revision of a few lines, under writing") {
    const cv::Mat page = scribble_on(revised({1150, 1500, 550, 600}), random);
    CHECK(refused(scan_of(page, {}, random).pixels, "near the bottom right").correlation > 0.75);
  }
  SUBCASE("an empty page") {
    refused(degrade_heavily(cv::Mat(blank.size(), CV_8U, 255), random), "empty");
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(40'000, 2)}) refused(cv::Mat::zeros(size, CV_8U), "empty");
  }
  SUBCASE("a mirrored page") {
    cv::Mat mirrored;
    cv::flip(blank, mirrored, 0);
    refused(mirrored, "mirrored");
  }
  SUBCASE("a part of the page") { refused(blank.rowRange(0, 1000), "shows only 4"); }
}

TEST_CASE("alignment: a curl follows bare rules across but not along, and passes over a wrong block") {
  std::vector<Shift> shifts;
  for (int y = 0; y < 300; y += 16) {
    for (int x = 0; x < 300; x += 16) shifts.push_back({cv::Point(x, y), {5, static_cast<float>(x) / 100}, {0, 1}});
  }
  shifts.push_back({{150, 150}, {0, -6}, {0, 1}});
  const Curl curl({300, 300}, shifts, 0.2, 1);
  CHECK(curl.at({150, 150})[0] == 0);
  CHECK(std::abs(curl.at({150, 150})[1] - 1.5) < 0.1);
  CHECK(std::abs(curl.strain() - 0.01) < 0.004);
}

}  // namespace
}  // namespace inkmend
