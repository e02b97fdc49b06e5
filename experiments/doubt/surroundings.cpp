#include "experiments/doubt/surroundings.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "experiments/restoration/parts.h"

namespace inkmend {
namespace {

constexpr double kLine = 30, kSpeck = 10;  // a height and an area

}  // namespace

Surroundings::Surroundings(const FilledPage& page, const Field& field, std::span<const Field> fields)
    : scale_(page.dpi / 200) {
  const FieldInk wide(page, field, field.kind == FieldKind::kCheck ? kLine / 2 : kLine);
  box_ = wide.box;
  ink_ = wide.ink;
  cv::Mat boxes = cv::Mat::zeros(ink_.size(), CV_8U);
  for (const Field& other : fields) {
    const cv::Rect seen = (other.box - field.box.tl() + box_.tl()) & cv::Rect({}, boxes.size());
    if (!seen.empty()) boxes(seen) = 255;
  }
  const Parts parts(ink_);
  const std::vector<int> areas = parts.areas_in(ink_), boxed = parts.areas_in(boxes);
  stray_ = parts.mask_of([&](int part) { return 2 * boxed[part] <= areas[part] && areas[part] >= 3 * scale_; });
  ink_(box_) = 0;
  stray_(box_) = 0;
}

double Surroundings::area_of(const cv::Mat& mask, const cv::Rect& part) const {
  const cv::Rect seen = part & cv::Rect({}, mask.size());
  return seen.empty() ? 0 : cv::countNonZero(mask(seen)) / (scale_ * scale_);
}

double Surroundings::stray_area() const { return area_of(stray_, {{}, stray_.size()}); }

bool Surroundings::is_encircled() const {
  const std::array<cv::Point, 4> sides{{{box_.width, 0}, {-box_.width, 0}, {0, box_.height}, {0, -box_.height}}};
  return std::all_of(sides.begin(), sides.end(), [&](cv::Point side) { return area_of(stray_, box_ + side) > kSpeck; });
}

// Stray ink may follow after a space, but a neighbour's only as closely as the letters of a word.
bool Surroundings::continues(const FieldInk& writing) const {
  const cv::Rect line = cv::boundingRect(writing.strokes) - writing.box.tl() + box_.tl();
  const auto lies_within = [&](const cv::Mat& mask, double gap) {
    const int width = cvRound(gap);
    return area_of(mask, {line.x - width, line.y, width, line.height}) > kSpeck ||
           area_of(mask, {line.br().x, line.y, width, line.height}) > kSpeck;
  };
  const double letter = std::min<double>(line.height, kLine * scale_);
  const int cell = box_.width / std::max(1, writing.cells);
  return lies_within(ink_, letter / 2) || lies_within(stray_, writing.cells > 0 ? cell : letter);
}

}  // namespace inkmend
