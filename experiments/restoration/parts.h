#pragma once
#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace inkmend {

// The connected parts of a mask, by number.
class Parts {
 public:
  explicit Parts(const cv::Mat& mask);

  // How many pixels of each part are not zero in `other`.
  std::vector<int> areas_in(const cv::Mat& other) const;
  // 255 on the parts that are wanted.
  cv::Mat mask_of(const std::function<bool(int part)>& is_wanted) const;

 private:
  cv::Mat1i numbers_;
  int count_;
  std::vector<cv::Point> points_;
};

}  // namespace inkmend
