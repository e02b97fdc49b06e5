#include "eval/scores.h"

#include "data/forms/form.h"
#include "eval/fidelity.h"
#include "eval/ink.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

cv::Mat flat(int level, int type = CV_8UC1, int side = 16) { return {side, side, type, cv::Scalar::all(level)}; }

void check_near(std::optional<double> score, double expected, double tolerance) {
  CHECK_MESSAGE(std::abs(score.value_or(NAN) - expected) <= tolerance, score.value_or(NAN), " is not ", expected);
}

cv::Mat pattern(int channels, int k) {
  cv::Mat image(150, 301, CV_8UC(channels));
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      for (int c = 0; c < channels; ++c)
        image.ptr(y, x)[c] = (x * x / 7 + y * (3 + c) + x * y % (11 + k) * k * 4) % 256;
    }
  }
  return image;
}

TEST_CASE("PSNR is taken on all 8-bit channels, with no crop") {
  check_near(psnr(flat(100, CV_8UC3), flat(110, CV_8UC3)), 28.1308, 5e-5);
  cv::Mat framed = flat(255, CV_8UC3);
  framed(cv::Rect(1, 1, 14, 14)) = cv::Scalar::all(0);
  check_near(psnr(framed, flat(0, CV_8UC3)), 6.3009, 5e-5);
  CHECK(!psnr(cv::Mat(16, 16, CV_8UC3, cv::Scalar::all(100.4)), flat(100, CV_8UC3)));
  check_near(psnr(flat(0, CV_8UC1, 3000), flat(255, CV_8UC1, 3000)), 0, 1e-12);  // past 32 bits
}

// From scikit-image 0.26: structural_similarity(a, b, gaussian_weights=True, sigma=1.5, use_sample_covariance=False,
// data_range=255), with channel_axis=2 for colour.
TEST_CASE("SSIM is scikit-image's") {
  check_near(ssim(pattern(1, 0), pattern(1, 1)), 0.607205157321, 1e-10);
  check_near(ssim(pattern(3, 0), pattern(3, 2)), 0.214808435190, 1e-10);
  const cv::Rect one_window(0, 0, 11, 11);
  check_near(ssim(pattern(1, 0)(one_window), pattern(1, 1)(one_window)), 0.298190776128, 1e-10);
  CHECK(!ssim(flat(1, CV_8UC1, 10), flat(2, CV_8UC1, 10)));
}

TEST_CASE("SSIM of blank paper loses nothing to cancellation") {
  check_near(ssim(flat(230), flat(230)), 1, 1e-12);
  check_near(ssim(flat(125), flat(150)), (2 * 125 * 150 + 6.5025) / (125 * 125 + 150 * 150 + 6.5025), 1e-10);
}

TEST_CASE("one extra pixel of ink") {
  cv::Mat clean = flat(255);
  clean(cv::Rect(3, 3, 2, 2)) = 0;
  cv::Mat restored = clean.clone();
  restored.at<uint8_t>(3, 5) = 0;
  const PageScores scores = score_page(restored, clean);
  check_near(scores.drd, 0.80794, 5e-6);
  check_near(scores.drd_paper, 0.75, 1e-12);
  check_near(scores.f_measure, 0.88889, 5e-6);
  check_near(scores.psnr, 24.0824, 5e-5);
}

TEST_CASE("DRD counts whole blocks, and nothing outside the page") {
  cv::Mat clean = flat(255, CV_8UC1, 20);
  clean.at<uint8_t>(7, 7) = clean.at<uint8_t>(18, 18) = 0;
  cv::Mat restored = clean.clone();
  restored.at<uint8_t>(0, 0) = 0;
  check_near(score_page(restored, clean).drd_paper, (2 + 1 + 2 + 1 + 1) / 16.0, 1e-12);
}

TEST_CASE("ink is darker than the midpoint of the clean page's class means") {
  cv::Mat clean = flat(200), restored = flat(200);
  clean.row(0) = 40;
  clean.row(1) = 60;
  restored.row(0) = 124;
  restored.row(1) = 125;
  const InkMasks ink = find_ink(restored, clean, InkRule::kGlobal);
  CHECK(same_pixels(ink.truth, clean < 100));
  CHECK(same_pixels(ink.found, restored == 124));
  CHECK(same_pixels(binarise_by_otsu(clean), clean == 200));
}

TEST_CASE("the adaptive rule finds ink under uneven light") {
  cv::Mat page(64, 256, CV_8U), strokes = cv::Mat::zeros(page.size(), CV_8U);
  for (int x = 0; x < page.cols; ++x) page.col(x) = 90 + x / 2.0;
  strokes.rowRange(30, 33) = 255;
  page -= strokes / 5;
  CHECK(same_pixels(find_ink(page, page, InkRule::kAdaptive).truth, strokes));
  CHECK(!same_pixels(find_ink(page, page, InkRule::kGlobal).truth, strokes));
}

Summary summarise(const std::vector<PageScores>& pages, const Measure& measure) {
  std::vector<PageShare> shares;
  for (const PageScores& page : pages) shares.push_back(measure.share_of(page));
  return inkmend::summarise(shares);
}

TEST_CASE("undefined measures are left out of a summary, and counted") {
  cv::Mat speck = flat(255);
  speck.at<uint8_t>(8, 8) = 0;
  const std::vector pages{score_page(flat(255), flat(255)), score_page(speck, flat(255)),
                          score_page(flat(100), flat(110))};
  for (const PageScores& blank : {pages[0], pages[1]}) {
    CHECK((!blank.f_measure && !blank.drd && !blank.drd_paper && !blank.bf1 && !blank.cldice));
  }
  const Summary of_psnr = summarise(pages, kMeasures[0]);
  check_near(of_psnr.mean, (24.0824 + 28.1308) / 2, 1e-4);
  check_near(of_psnr.deviation, (28.1308 - 24.0824) / std::sqrt(2), 1e-4);
  CHECK(of_psnr.pages == 2);
  CHECK(of_psnr.left_out == 1);
  const Summary of_drd = summarise(pages, kMeasures[3]);
  CHECK(!of_drd.mean);
  CHECK(of_drd.left_out == 3);
}

TEST_CASE("on a form, ink is scored inside the fields, and marks and empty paper outside them") {
  FormTruth form{flat(255, CV_8U, 32), flat(kBackground, CV_8U, 32), {}};
  form.mask(cv::Rect(0, 0, 16, 16)) = kEditable;
  form.blank.row(20) = 0;
  cv::Mat clean = form.blank.clone();
  clean(cv::Rect(3, 3, 2, 2)) = 0;   // a value
  clean(cv::Rect(24, 4, 4, 1)) = 0;  // a mark
  cv::Mat restored = clean.clone();
  restored.at<uint8_t>(3, 5) = 0;     // beside the value
  restored.at<uint8_t>(4, 24) = 255;  // a quarter of the mark
  restored.at<uint8_t>(30, 30) = 0;   // on empty paper
  restored.row(20) = 255;             // print, which is no mark

  const PageScores scores = score_page(restored, clean, InkRule::kGlobal, form);
  check_near(scores.f_measure, 0.88889, 5e-6);
  check_near(scores.drd, 0.80794, 5e-6);
  check_near(scores.drd_paper, 0.75, 1e-12);
  check_near(scores.field_psnr, 24.0824, 5e-5);
  check_near(scores.marks_kept, 0.75, 1e-12);
  check_near(scores.false_ink, 1.0 / (32 * 32 - 6 * 6 - 8 * 5 - 32 * 5), 1e-12);
  CHECK(!score_page(restored, clean).false_ink);

  PageScores more_marks = scores;
  more_marks.marks_kept = 1;
  more_marks.mark_pixels = 12;
  check_near(summarise(std::vector{scores, more_marks}, kMeasures[8]).mean, 15.0 / 16, 1e-12);
}

TEST_CASE("scores do not depend on grey being stored as RGB, on a transpose or on the thread count") {
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    const cv::Mat clean = random_pixels({136, 280}, CV_8U, seed);
    const cv::Mat restored = 0.7 * clean + 0.3 * random_pixels(clean.size(), CV_8U, seed + 100);
    cv::Mat clean_rgb, restored_rgb;
    cv::merge(std::vector(3, clean), clean_rgb);
    cv::merge(std::vector(3, restored), restored_rgb);
    const PageScores scores = score_page(restored, clean), rgb = score_page(restored_rgb, clean_rgb);
    const PageScores turned = score_page(restored.t(), clean.t());
    for (const Measure& measure : kMeasures) {
      if (measure.only_on_forms) continue;
      const double expected = (scores.*measure.score).value_or(NAN);
      check_near(rgb.*measure.score, expected, 1e-10);
      if (measure.name != "cldice") check_near(turned.*measure.score, expected, 1e-10);
    }
    const ThreadCount one(1);
    CHECK(ssim(restored, clean) == scores.ssim);
  }
  check_refused([] { score_page(flat(0), flat(0, CV_8UC3)); }, {"16x16x1", "16x16x3"});
}

}  // namespace
}  // namespace inkmend
