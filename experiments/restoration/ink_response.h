// How a scan shows ink: its level wherever the restored page, blurred as the scan is, has a given amount. Learnt from
// the page itself, this allows for its blur, noise, contrast, thresholding and what remains of its misalignment.
#pragma once
#include <array>
#include <opencv2/core/mat.hpp>

namespace inkmend {

class InkResponse {
 public:
  // `ink` runs from 0 on paper to 255, and `scan` is flattened. Each level of `ground`, the blank's paper, has its own
  // response, since a copier may turn a tint white, speckled or black. Tries blurs of `scale` pixels and more,
  // for the page and then for each part of it.
  static InkResponse fit(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double scale);

  // Learns again, without the pixels of `marks`.
  void refit(const cv::Mat& scan, const cv::Mat& marks = {});

  // The level that the ink explains at each pixel, less a margin of `deviations` or of `least_margin` levels.
  cv::Mat level(double deviations = 0, double least_margin = 0) const;

  // How much darker than bare paper the scan is where the blurred ink has this amount, on the commonest ground.
  double darkening(int amount) const;

 private:
  static constexpr int kBins = 256;  // of a ground and an amount of ink

  InkResponse(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double blur);

  // A photo is out of focus where its paper lifts or its lens is poor, and print looks wider and bolder there.
  void follow_focus(const cv::Mat& ink, const cv::Mat& ground, const cv::Mat& scan, double scale);

  double blur_;
  cv::Mat bins_;
  int commonest_ground_ = 0;
  std::array<double, kBins> median_{}, deviation_{};
  double misfit_ = 0;
};

}  // namespace inkmend
