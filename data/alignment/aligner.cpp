#include "data/alignment/aligner.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/alignment/features.h"

namespace inkmend {
namespace {

constexpr int kSide = 1000, kFeatures = 2000;
constexpr double kLeastCorrelation = 0.45;

struct BlankPage {
  cv::Size size;
  InkMap map;
  Features features;
};

}  // namespace

struct Aligner::Pages {
  std::vector<BlankPage> all;
};

Aligner::Aligner(const Form& form) : pages_(std::make_unique<Pages>()) {
  for (const FormPage& page : form.pages) {
    const InkMap map = ink_map_of(page.blank, kSide);
    pages_->all.push_back({page.blank.size(), map, features_of(map, kFeatures)});
  }
}

Aligner::~Aligner() = default;

Alignment Aligner::align(const cv::Mat& scan, Warp /*warp*/) const {
  const InkMap map = ink_map_of(scan, kSide);
  const Features features = features_of(map, kFeatures);
  Alignment best;
  for (int page = 0; page < std::ssize(pages_->all); ++page) {
    const BlankPage& blank = pages_->all[page];
    const Matches matches = match_features(features, blank.features, kFeatures);
    const std::optional<Consensus> consensus = find_consensus(matches, 2 / blank.map.from_page(0, 0));
    if (!consensus) continue;
    cv::Mat warped;
    cv::warpPerspective(map.ink, warped, blank.map.from_page * consensus->homography * map.from_page.inv(),
                        blank.map.ink.size());
    const cv::Mat seen = band_pass(warped), printed = band_pass(blank.map.ink);
    const double correlation = seen.dot(printed) / (cv::norm(seen) * cv::norm(printed) + 1);
    if (correlation <= best.correlation) continue;
    best = {"", page, matches.count(), consensus->inliers, correlation, consensus->homography};
  }
  if (best.correlation < kLeastCorrelation) {
    best.refusal = "it is another form, or another revision";
    return best;
  }
  const cv::Size size = pages_->all[best.page].size;
  cv::warpPerspective(scan, best.pixels, best.homography, size, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  cv::warpPerspective(cv::Mat(scan.size(), CV_8U, 255), best.covered, best.homography, size, cv::INTER_NEAREST);
  best.pixels.setTo(quantile_of(best.pixels, 0.5, best.covered), ~best.covered);
  return best;
}

}  // namespace inkmend
