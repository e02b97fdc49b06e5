#include "experiments/doubt/field_ink.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/geometry.h"
#include "data/grey_levels.h"
#include "experiments/restoration/parts.h"

namespace inkmend {
namespace {

cv::Mat without_print(const cv::Mat& pixels, const cv::Mat& blank, const cv::Mat& print) {
  return divided(pixels, cv::max(blank, 1), 255).setTo(255, print);
}

// Where all the writing is pale, so is the level that tells it from paper.
int ink_level(const cv::Mat& field) {
  constexpr int kInk = 170, kPalestInk = 200;
  double darkest = 0;
  cv::minMaxLoc(field, &darkest);
  return darkest > kPalestInk ? kInk : std::max(kInk, (static_cast<int>(darkest) + 255) / 2);
}

cv::Range columns_of_cell(const FieldInk& field, int cell, double trim) {
  const auto at = [&](double place) { return field.box.x + cvRound(place * field.box.width / field.cells); };
  return {at(cell + trim), at(cell + 1 - trim)};
}

bool is_written_in(const FieldInk& field, int cell) {
  const cv::Range middle = columns_of_cell(field, cell, 0.2);
  return !middle.empty() && cv::countNonZero(field.strokes.colRange(middle)) > 0;
}

}  // namespace

FieldInk::FieldInk(const FilledPage& page, const Field& field, double margin)
    : scale(page.dpi / 200), cells(field.kind == FieldKind::kComb ? field.max_length : 0) {
  const int reach = cvRound(margin * scale);
  const cv::Rect window = widened(field.box, reach, reach) & cv::Rect({}, page.blank.size());
  box = field.box - window.tl();
  const cv::Mat blank = page.blank(window), print = blank < quantile_of(blank(box), 0.5) / 2.0;
  restored = without_print(page.restored(window), blank, print);
  scan = without_print(blurred(page.scan(window), 0.6 * scale), blank, print);
  scan *= 255.0 / std::max(1, quantile_of(scan(box), 0.7));

  ink = restored < ink_level(restored(box));
  cv::Mat inside = cv::Mat::zeros(ink.size(), CV_8U);
  inside(box) = 255;
  const Parts parts(ink);
  const std::vector<int> areas = parts.areas_in(ink), areas_inside = parts.areas_in(inside);
  strokes = parts.mask_of([&](int part) { return 2 * areas_inside[part] > areas[part] && areas[part] >= 3 * scale; });
}

cv::Mat FieldInk::line_of(const cv::Mat& pixels) const {
  cv::Mat line(pixels.size(), CV_8U, 255);
  pixels.copyTo(line, grown(strokes, 2 * scale));
  const cv::Rect bounds = cv::boundingRect(grown(strokes, 1));
  if (cells == 0) return line(bounds);

  cv::Mat1b kept;
  cv::reduce(strokes, kept, 0, cv::REDUCE_MAX);
  kept = grown(kept, bounds.height / 8.0);
  for (int cell = 0; cell < cells; ++cell) {
    if (!is_written_in(*this, cell)) kept.colRange(columns_of_cell(*this, cell, 0)) = 255;  // a space
  }
  std::vector<cv::Mat> columns;
  for (int x = bounds.x; x < bounds.br().x; ++x) {
    if (kept(x) != 0) columns.push_back(line(cv::Rect(x, bounds.y, 1, bounds.height)));
  }
  cv::Mat closed;
  cv::hconcat(columns, closed);
  return closed;
}

int FieldInk::count_cells() const {
  int count = 0;
  for (int cell = 0; cell < cells; ++cell) count += is_written_in(*this, cell) ? 1 : 0;
  return count;
}

// A dot is small, and low beside the nearest letter.
int FieldInk::count_dots() const {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(strokes, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Rect> parts(outlines.size());
  std::transform(outlines.begin(), outlines.end(), parts.begin(), cv::boundingRect);
  if (parts.empty()) return 0;
  std::sort(parts.begin(), parts.end(), [](const cv::Rect& a, const cv::Rect& b) { return a.height > b.height; });
  const auto end_of_letters =
      std::find_if(parts.begin(), parts.end(), [&](const cv::Rect& part) { return 2 * part.height < parts[0].height; });
  const int letter_height = parts[(end_of_letters - parts.begin()) / 2].height;
  return static_cast<int>(std::count_if(end_of_letters, parts.end(), [&](const cv::Rect& part) {
    if (2 * std::max(part.width, part.height) > letter_height) return false;
    const auto distance = [&](const cv::Rect& other) {
      return cv::norm(other.tl() + other.br() - part.tl() - part.br());
    };
    const cv::Rect letter = *std::min_element(parts.begin(), end_of_letters,
                                              [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
    return part.y + part.height / 2.0 > letter.y + 0.7 * letter.height;
  }));
}

}  // namespace inkmend
