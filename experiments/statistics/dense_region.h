// The ellipsoid that holds most of a sample, in its first principal components.
#pragma once
#include <opencv2/core/mat.hpp>
#include <vector>

namespace inkmend {

struct Placed {
  std::vector<double> standardised;  // each variable, in the sample's standard deviations from its mean
  std::vector<double> scores;        // on the components
  std::vector<double> parts;         // of `squared_distance`, one for each variable
  double squared_distance = 0;       // Mahalanobis's
  bool inside = false;
};

class DenseRegion {
 public:
  // `sample` has a row for each of at least `components` items. A normal sample has `share` of its items inside.
  DenseRegion(const cv::Mat1d& sample, int components, double share);

  Placed place(const cv::Mat1d& row) const;

  double limit() const { return limit_; }          // of the squared distance: a quantile of χ²
  double shrinkage() const { return shrinkage_; }  // Ledoit and Wolf's
  double variance(int component) const { return variances_(component); }
  double explained(int component) const { return explained_(component); }  // its share of all variance
  double loading(int component, int variable) const { return components_(component, variable); }

 private:
  cv::Mat1d mean_, deviation_, components_, explained_;
  cv::Mat1d variances_;  // components are uncorrelated, and shrinking keeps them so: this is all of their covariance
  double limit_, shrinkage_ = 0;
};

// The lower end of Clopper and Pearson's two-sided interval for a share.
double least_share(int successes, int trials, double confidence);

}  // namespace inkmend
