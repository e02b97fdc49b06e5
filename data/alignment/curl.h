// A smooth displacement of the page, fitted to measurements of which some are wrong.
#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace inkmend {

// The print that belongs `at` a place was found `by` so much further.
struct Shift {
  cv::Point2f at;
  cv::Vec2f by;
  cv::Vec2f weight;  // 0 to 1 for each axis: a bare rule says nothing about movement along it
};

// Lengths are in the pixels of the blank's ink map.
class Curl {
 public:
  Curl() = default;  // flat
  // A thin plate over a page of `size`. Shifts that end more than about `tolerance` from it count for little.
  Curl(cv::Size size, std::span<const Shift> shifts, double stiffness, double tolerance);

  bool is_flat() const { return nodes_.empty(); }
  cv::Vec2f at(cv::Point2f place) const;
  // The most that any part is stretched, squeezed or sheared, as a share of its size.
  double strain() const;

 private:
  cv::Mat2f nodes_;
};

}  // namespace inkmend
