#include "experiments/restoration/parts.h"

#include <opencv2/imgproc.hpp>

namespace inkmend {

Parts::Parts(const cv::Mat& mask) : count_(cv::connectedComponents(mask, numbers_)) { cv::findNonZero(mask, points_); }

std::vector<int> Parts::areas_in(const cv::Mat& other) const {
  std::vector<int> areas(count_);
  for (const cv::Point& point : points_) areas[numbers_(point)] += other.at<uint8_t>(point) != 0 ? 1 : 0;
  return areas;
}

cv::Mat Parts::mask_of(const std::function<bool(int part)>& is_wanted) const {
  cv::Mat1b mask(numbers_.size(), 0);
  for (const cv::Point& point : points_) mask(point) = is_wanted(numbers_(point)) ? 255 : 0;
  return mask;
}

}  // namespace inkmend
