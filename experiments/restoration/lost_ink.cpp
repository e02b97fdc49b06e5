#include "experiments/restoration/lost_ink.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"
#include "experiments/restoration/ink_response.h"
#include "experiments/restoration/parts.h"

namespace inkmend {
namespace {

constexpr int kSolidInk = 80;

// The connected parts of `candidates` that hold at least `least_area` pixels of `sure`.
cv::Mat parts_holding(const cv::Mat& candidates, const cv::Mat& sure, double least_area) {
  const Parts parts(candidates);
  const std::vector<int> areas = parts.areas_in(sure);
  return parts.mask_of([&](int part) { return areas[part] >= least_area; });
}

cv::Mat denoised(const cv::Mat& scan, double scale) {
  constexpr int kMuchNoise = 8;
  const bool is_noisy = quantile_of(scan, 0.9) - quantile_of(scan, 0.6) > kMuchNoise;
  return blurred(scan, (is_noisy ? 1.2 : 0.7) * scale);
}

cv::Mat ink_on(const cv::Mat& page, const cv::Mat& paper) { return divided(paper - page, paper, 255); }

class Comparison {
 public:
  Comparison(const cv::Mat& restored, const cv::Mat& blank, const Flattened& flattened)
      : scale_(flattened.scale),
        scan_(denoised(flattened.scan, scale_)),
        ink_(ink_on(restored, flattened.tint)),
        open_(shrunk(restored, 3 * scale_) > 255 - kSolidInk),
        response_(InkResponse::fit(ink_, flattened.ground, scan_, scale_)) {
    // Large marks would pass for the noise of a small tinted cell.
    constexpr double kLargeArea = 60;
    response_.refit(scan_, grown(parts_holding(likely(), darker_by(4, 30), kLargeArea * scale_ * scale_), 4 * scale_));
    beyond_doubt_ = scan_ < response_.level() - doubt_beside(ink_on(blank, flattened.tint) > 0.5 * kSolidInk);
  }

  cv::Mat unexplained(const cv::Mat& overflow) const {
    constexpr double kAreaOfDot = 3, kReachIntoPrint = 5;
    const cv::Mat dark = likely();
    // Print that is merely bolder or a pixel off starts no mark, but a mark may run into it.
    const cv::Mat starts =
        parts_holding(dark & ~grown(ink_ > kSolidInk, scale_), darker_by(4.5, 22), kAreaOfDot * scale_ * scale_);
    const cv::Mat marks = parts_holding(dark & grown(starts, kReachIntoPrint * scale_), starts, 1);
    // Print cuts a stroke into pieces, of which any clear one speaks for all.
    const cv::Mat clear = parts_holding(grown(marks, 2 * scale_), starts & beyond_doubt_, kAreaOfDot * scale_ * scale_);
    return without_stray_dots((marks & clear) | faint()) | (dark & overflow);
  }

  // Draws each stroke to about half of its height. One that is as dark as thin print is made just dark enough to count
  // as ink, and darker along its ridge, so that letters which the blur has joined can still be told apart.
  void draw(const cv::Mat& where, cv::Mat1b& page) const {
    constexpr double kEdgeFrom = 0.25, kEdgeTo = 0.4, kSharpRidge = 0.25, kInk = 0.55, kRidge = 0.3, kBlack = 0.9;
    constexpr int kThinPrint = 64;
    const double print = std::clamp(response_.darkening(kThinPrint), 20.0, 60.0);
    const cv::Mat1b excess = cv::Mat(response_.level() - scan_), peak = grown(excess, 2 * scale_);
    const cv::Mat1b around = blurred(excess, 2 * scale_);
    const auto share = [](double part, double whole) { return std::clamp(part / whole, 0.0, 1.0); };
    std::vector<cv::Point> points;
    cv::findNonZero(where, points);
    for (const cv::Point& point : points) {
      const double height = peak(point), here = excess(point);
      const double cover = share(here / height - kEdgeFrom, kEdgeTo - kEdgeFrom);
      const double ridge = share(here - around(point), kSharpRidge * height);
      const double strengthened =
          std::min(height / print, kInk) + kRidge * ridge * share(height - kInk * print, (1 - kInk) * print);
      const double depth = std::max(strengthened, std::min(1.15 * here / kFlatPaper, kBlack));
      page(point) = cv::saturate_cast<uint8_t>(page(point) * (1 - cover * depth));
    }
  }

  // Beside print the scan is dark anyway, so a stroke that crosses it would be left with gaps.
  void join_to_print(const cv::Mat& strokes, const cv::Mat& print, cv::Mat& page) const {
    constexpr int kSlack = 15;
    cv::Mat joined;
    cv::morphologyEx(page, joined, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_ELLIPSE, square_of(2 * scale_)));
    joined.copyTo(page, grown(strokes, 2 * scale_) & grown(print, 2 * scale_) & (scan_ < response_.level() + kSlack));
  }

  // Faded print is gone too, but has no marks in its place.
  cv::Mat covered(const cv::Mat& print, const cv::Mat& marks) const {
    constexpr int kClearlyShown = 40, kLeastPrint = 10;
    constexpr double kMostLeft = 0.25, kLeastGone = 0.3, kLeastMarks = 0.5;
    const cv::Size window(cvRound(80 * scale_) | 1, cvRound(40 * scale_) | 1);
    const auto density = [&](const cv::Mat& mask) { return averaged(mask, window); };
    const cv::Mat expected = kFlatPaper - response_.level(), shown = print & (expected > kClearlyShown);
    const cv::Mat gone = shown & (kFlatPaper - scan_ < kMostLeft * expected), printed = density(shown);
    const cv::Mat replaced =
        (printed > kLeastPrint) & (density(gone) > kLeastGone * printed) & (density(marks) > kLeastMarks * printed);
    return morphed(replaced, cv::MORPH_DILATE, window);
  }

  cv::Mat possible() const { return grown(darker_by(0, 9), 2 * scale_); }

 private:
  // Dithering strews single dots, too few to raise the deviation. Only where they lie on most of the page are they
  // known not to be pale writing. A decimal point is darker, once blurred.
  cv::Mat without_stray_dots(const cv::Mat& marks) const {
    constexpr double kAreaOfSpeck = 30, kDarkestSpeck = 75, kReach = 50, kMostOfPage = 0.6;
    const Parts parts(marks);
    const std::vector<int> areas = parts.areas_in(marks), firm = parts.areas_in(darker_by(0, kDarkestSpeck));
    const cv::Mat dots =
        parts.mask_of([&](int part) { return firm[part] == 0 && areas[part] < kAreaOfSpeck * scale_ * scale_; });
    return cv::mean(grown(dots, kReach * scale_))[0] > 255 * kMostOfPage ? marks & ~dots : marks;
  }

  // No blur fits a sharpened photo well, nor print that is a pixel or two off. So beside print, a mark must exceed
  // several times the usual miss nearby.
  cv::Mat doubt_beside(const cv::Mat& print) const {
    constexpr double kFringe = 5, kWindow = 70, kMostMiss = 30, kTimes = 6;
    const cv::Mat fringe = grown(print, kFringe * scale_);
    const cv::Size window(cvRound(kWindow * scale_) | 1, cvRound(kWindow * scale_) | 1);
    cv::Mat miss, share, doubt;
    cv::absdiff(scan_, response_.level(), miss);
    cv::boxFilter(cv::min(miss, kMostMiss) & fringe, miss, CV_32F, window);
    cv::boxFilter(fringe, share, CV_32F, window);
    cv::divide(miss, share + 1, doubt, 255 * kTimes, CV_8U);
    return doubt & fringe;
  }

  cv::Mat darker_by(double deviations, double levels) const { return scan_ < response_.level(deviations, levels); }
  // On open paper and a quiet scan, a stroke of hard pencil can be told though it is paler than any other mark.
  cv::Mat faint() const {
    constexpr double kAreaOfStroke = 6;
    return parts_holding(open_ & darker_by(3, 5), darker_by(6, 10) & beyond_doubt_, kAreaOfStroke * scale_ * scale_);
  }
  // On a speckled ground, the deviation is so large that not even black would be likely by it alone.
  cv::Mat likely() const { return darker_by(2, 9) | (darker_by(0, 9) & (scan_ < 0.4 * response_.level())); }

  double scale_;
  cv::Mat scan_, ink_, open_;
  InkResponse response_;
  cv::Mat beyond_doubt_;  // 255 where the scan is darker than print that merely fits badly would make it
};

}  // namespace

FoundInk find_lost_ink(const cv::Mat& restored, const cv::Mat& blank, const cv::Mat& overflow,
                       const Flattened& flattened) {
  constexpr int kDrawnFirmly = 100;
  const Comparison comparison(restored, blank, flattened);
  cv::Mat1b page = restored.clone();
  comparison.draw(comparison.unexplained(overflow), page);
  const cv::Mat print = ink_on(blank, flattened.tint) > kSolidInk;
  comparison.join_to_print(restored - page > kDrawnFirmly, print, page);
  return {page, comparison.covered(print, blank - page > kDrawnFirmly), comparison.possible()};
}

}  // namespace inkmend
