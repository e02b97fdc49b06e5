#include "data/forms/synthesis/places.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/writing.h"
#include "data/grey_levels.h"

namespace inkmend {
namespace {

struct Ruler {
  double dpi;
  int operator()(double millimetres) const { return std::max(1, cvRound(millimetres * dpi / kMillimetresAnInch)); }
};

cv::Mat with_bar(const cv::Mat& image, cv::MorphTypes operation, cv::Size bar) {
  return morphed(image, operation, {bar.width | 1, bar.height | 1});
}

// What is long and thin, unlike a line of print. Closing joins the dots of a dotted rule.
cv::Mat rules_in(const cv::Mat& print, Ruler mm) {
  const cv::Mat joined = with_bar(print, cv::MORPH_CLOSE, {mm(1.2), 1});
  return with_bar(joined & ~with_bar(joined, cv::MORPH_OPEN, {1, mm(1.4)}), cv::MORPH_OPEN, {mm(3), 1});
}

// Marks each box in `taken` as it goes.
std::vector<cv::Rect> stretches_above_rules(cv::Mat& taken, Ruler mm) {
  const cv::Mat floors = rules_in(taken, mm);
  const int slack = mm(0.3);  // for a blank that was scanned askew
  const int lowest = mm(3.5), tallest = mm(10), narrowest = mm(3.5), widest = mm(90);
  std::vector<cv::Rect> boxes;
  std::vector<int> headroom(taken.cols);
  for (int y = 0; y + slack < taken.rows; ++y) {
    for (int x = 0; x < taken.cols; ++x) headroom[x] = taken.at<uint8_t>(y, x) != 0 ? 0 : headroom[x] + 1;
    const auto usable = [&](int x) { return headroom[x] >= lowest && floors.at<uint8_t>(y + slack, x) != 0; };
    for (int x = 0; x < taken.cols; ++x) {
      const int start = x;
      int height = tallest;
      for (; x < taken.cols && x - start < widest && usable(x); ++x) height = std::min(height, headroom[x]);
      if (x - start < narrowest) continue;
      // A short stretch is for a character if walls enclose it, and otherwise just a gap beside a label.
      const auto is_wall = [&](int column) {
        return cv::countNonZero(taken(cv::Rect(column - slack, y, 2 * slack + 1, 1) & cv::Rect({}, taken.size()))) > 0;
      };
      if (x - start < mm(12) && !(is_wall(start - 1) && is_wall(x))) continue;
      taken(boxes.emplace_back(start, y + 1 - height, x - start, height)) = 255;
      std::fill(headroom.begin() + start, headroom.begin() + x, 0);
    }
  }
  return boxes;
}

void add_open_paper(std::vector<cv::Rect>& boxes, const cv::Mat& taken, Ruler mm) {
  const cv::Size size(std::min(mm(45), taken.cols / 2), std::min(mm(7), taken.rows / 2));
  for (int y = size.height / 2; y + size.height <= taken.rows; y += size.height + mm(3)) {
    for (int x = size.height / 2; x + size.width <= taken.cols; x += mm(5)) {
      if (cv::countNonZero(taken({{x, y}, size})) > 0) continue;
      boxes.emplace_back(cv::Point(x, y), size);
      x += size.width;
    }
  }
}

}  // namespace

std::vector<Field> find_places_to_write(const FormPage& page, double dpi) {
  constexpr size_t kEnough = 8;
  cv::Mat taken = page.mask != kEditable;
  std::vector<cv::Rect> boxes = stretches_above_rules(taken, {dpi});
  if (boxes.size() < kEnough) add_open_paper(boxes, taken, {dpi});
  std::vector<Field> places;
  places.reserve(boxes.size());
  for (const cv::Rect& box : boxes)
    places.push_back({.name = "place " + std::to_string(places.size() + 1), .box = box});
  return places;
}

std::vector<cv::Rect> find_printed_words(const FormPage& page, double dpi) {
  const Ruler mm{dpi};
  const cv::Mat print = page.blank < 150;
  const cv::Mat rules = with_bar(print, cv::MORPH_OPEN, {mm(5), 1}) | with_bar(print, cv::MORPH_OPEN, {1, mm(4)});
  std::vector<std::vector<cv::Point>> blobs;
  cv::findContours(with_bar(print & ~rules, cv::MORPH_CLOSE, {mm(0.8), 1}), blobs, cv::RETR_LIST,
                   cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Rect> words;
  for (const std::vector<cv::Point>& blob : blobs) {
    const cv::Rect box = cv::boundingRect(blob);
    if (box.height >= mm(1.3) && box.height <= mm(6) && box.width >= mm(3) && box.width <= mm(40)) words.push_back(box);
  }
  return words;
}

}  // namespace inkmend
