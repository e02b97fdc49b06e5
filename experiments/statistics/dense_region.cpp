#include "experiments/statistics/dense_region.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <opencv2/core.hpp>

namespace inkmend {
namespace {

constexpr double kLeastVariance = 1e-12;

// How far to pull the covariance of centred, uncorrelated `scores` towards a multiple of the identity.
double ledoit_wolf_shrinkage(const cv::Mat1d& scores, const cv::Mat1d& variances) {
  cv::Mat1d squared_lengths;
  cv::reduce(scores.mul(scores), squared_lengths, 1, cv::REDUCE_SUM);
  const double n = scores.rows;
  const double error = (squared_lengths.dot(squared_lengths) / n - variances.dot(variances)) / n;
  const double spread = cv::norm(variances - cv::mean(variances)[0], cv::NORM_L2SQR);
  return spread > 0 ? std::clamp(error / spread, 0.0, 1.0) : 0;
}

}  // namespace

DenseRegion::DenseRegion(const cv::Mat1d& sample, int components, double share)
    : mean_(1, sample.cols),
      deviation_(1, sample.cols),
      limit_(boost::math::quantile(boost::math::chi_squared(components), share)) {
  cv::Mat1d standardised(sample.size());
  for (int j = 0; j < sample.cols; ++j) {
    mean_(j) = cv::mean(sample.col(j))[0];
    const double variance = cv::norm(sample.col(j) - mean_(j), cv::NORM_L2SQR) / sample.rows;
    deviation_(j) = variance > kLeastVariance ? std::sqrt(variance) : 1;
    standardised.col(j) = (sample.col(j) - mean_(j)) / deviation_(j);
  }
  components_ = cv::PCA(standardised, cv::noArray(), cv::PCA::DATA_AS_ROW, components).eigenvectors;
  for (int i = 0; i < components; ++i) {  // a sign is arbitrary, and a plot should not flip with it
    double least = 0, most = 0;
    cv::minMaxLoc(components_.row(i), &least, &most);
    if (most < -least) components_.row(i) *= -1;
  }
  const cv::Mat1d scores = standardised * components_.t();
  cv::reduce(scores.mul(scores), variances_, 0, cv::REDUCE_AVG);
  explained_ = variances_ / std::max(standardised.dot(standardised) / sample.rows, kLeastVariance);
  shrinkage_ = ledoit_wolf_shrinkage(scores, variances_);
  variances_ = cv::max((1 - shrinkage_) * variances_ + shrinkage_ * cv::mean(variances_)[0], kLeastVariance);
}

Placed DenseRegion::place(const cv::Mat1d& row) const {
  const cv::Mat1d standardised = (row - mean_) / deviation_, scores = standardised * components_.t();
  const cv::Mat1d pull = (scores / variances_) * components_, parts = standardised.mul(pull);
  const double squared_distance = cv::sum(parts)[0];
  return {standardised, scores, parts, squared_distance, squared_distance <= limit_};
}

double least_share(int successes, int trials, double confidence) {
  return boost::math::binomial::find_lower_bound_on_p(trials, successes, (1 - confidence) / 2);
}

}  // namespace inkmend
