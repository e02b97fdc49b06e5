#include "eval/strokes.h"

#include <opencv2/imgproc.hpp>

#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

cv::Mat ink_at(std::initializer_list<cv::Rect> boxes) {
  cv::Mat ink = cv::Mat::zeros(40, 60, CV_8U);
  for (const cv::Rect& box : boxes) ink(box) = 255;
  return ink;
}

// Zhang and Suen's rule as published, on every pixel in every pass.
cv::Mat thin_plainly(const cv::Mat& ink) {
  cv::Mat_<uint8_t> now;
  cv::copyMakeBorder(ink / 255, now, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  for (int pass = 0, idle = 0; idle < 2; pass ^= 1) {
    const cv::Mat_<uint8_t> was = now.clone();
    for (int y = 1; y <= ink.rows; ++y) {
      for (int x = 1; x <= ink.cols; ++x) {
        const int p[] = {was(y - 1, x), was(y - 1, x + 1), was(y, x + 1), was(y + 1, x + 1),
                         was(y + 1, x), was(y + 1, x - 1), was(y, x - 1), was(y - 1, x - 1)};
        int neighbours = 0, rises = 0;
        for (int k = 0; k < 8; ++k) {
          neighbours += p[k];
          rises += p[k] < p[(k + 1) % 8];
        }
        const int sheltered = pass == 0 ? p[2] * p[4] * (p[0] + p[6]) : p[0] * p[6] * (p[2] + p[4]);
        if (neighbours >= 2 && neighbours <= 6 && rises == 1 && sheltered == 0) now(y, x) = 0;
      }
    }
    idle = same_pixels(now, was) ? idle + 1 : 0;
  }
  return now(cv::Rect({1, 1}, ink.size())) * 255;
}

TEST_CASE("thinning only where something changed gives Zhang and Suen's result") {
  for (int seed = 1; seed <= 24; ++seed) {
    cv::Mat blots = random_pixels({53, 41}, CV_8U, seed);
    cv::blur(blots, blots, {1 + seed % 12, 1 + seed % 12});
    const cv::Mat ink = blots < 125 + seed / 2.0;
    CHECK(same_pixels(centre_lines(ink), thin_plainly(ink)));
  }
}

TEST_CASE("bf1 forgives two pixels, and no more") {
  const cv::Mat line = ink_at({{10, 10, 20, 1}});
  CHECK(bf1({ink_at({{10, 12, 20, 1}}), line}) == 1);
  CHECK(bf1({ink_at({{10, 13, 20, 1}}), line}) == 0);
  CHECK(bf1({ink_at({{12, 11, 1, 1}}), ink_at({{10, 10, 1, 1}})}) == 0);  // √5 apart
  // Precision 1; recall 12 of 20.
  CHECK(bf1({ink_at({{10, 10, 10, 1}}), line}).value_or(0) == doctest::Approx(0.75));
  CHECK(bf1({ink_at({}), line}) == 0);
}

TEST_CASE("bf1 looks at boundaries alone") {
  const cv::Mat square = ink_at({{10, 10, 20, 20}});
  CHECK(bf1({square - ink_at({{11, 11, 18, 18}}), square}) == 1);
}

TEST_CASE("cldice forgives a stroke's weight, but not a gap in it") {
  CHECK(cldice({ink_at({{10, 9, 40, 5}}), ink_at({{10, 10, 40, 3}})}) == 1);
  // Precision 1; sensitivity 30 of 40.
  const cv::Mat line = ink_at({{10, 10, 40, 1}});
  CHECK(cldice({line - ink_at({{20, 10, 10, 1}}), line}).value_or(0) == doctest::Approx(6.0 / 7));
  CHECK(cldice({ink_at({}), line}) == 0);
  const cv::Mat dot = ink_at({{5, 5, 2, 2}});
  CHECK(cldice({dot, dot}) == 1);
}

}  // namespace
}  // namespace inkmend
