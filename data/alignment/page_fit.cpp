#include "data/alignment/page_fit.h"

#include <algorithm>
#include <utility>

#include "data/alignment/block_matching.h"

namespace inkmend {
namespace {

// Lengths are in the pixels of the blank's ink map, of which a Letter page has 91 to the inch.
constexpr double kInlierDistance = 2, kPolishedDistance = 0.75;
constexpr int kSparseStep = 24, kDenseStep = 16;
constexpr float kLeastFirmness = 0.1F;
constexpr double kDeepestCurl = 20, kFeatureStiffness = 2, kFeatureTolerance = 1.5;
constexpr double kBlockStiffness = 0.2, kBlockTolerance = 1, kSettled = 0.3;
constexpr int kMostPasses = 6;
constexpr double kMostStrain = 0.2;
// In correlation. A curl that gains less has only fitted the noise of a flat scan.
constexpr double kLeastGain = 0.002;
constexpr double kBlackPrint = 80;  // once band-passed
// Of the nearest corner of a photographed page to the farthest.
constexpr double kMostPerspective = 4;
// How many times smaller or larger than the picture the page may be.
constexpr double kMostZoom = 6;

// Chance matches agree on homographies that fold the page, mirror it or send it to the horizon.
bool is_view_of_paper(const cv::Matx33d& to_scan, cv::Size size) {
  std::vector<double> depths;
  for (const int x : {0, size.width}) {
    for (const int y : {0, size.height}) depths.push_back((to_scan * cv::Vec3d(x, y, 1))[2] * cv::determinant(to_scan));
  }
  const auto [least, most] = std::minmax_element(depths.begin(), depths.end());
  return *least > 0 && *most < kMostPerspective * *least;
}

class Fitter {
 public:
  Fitter(InkMap scan, const BlankPrint& blank) : scan_(std::move(scan)), blank_(blank) {}

  Overlay lay_over(const Placement& placement) const {
    const Resampled laid =
        resample(scan_.ink, {scan_.from_page * placement.to_scan, placement.curl}, size(), cv::Matx33d::eye());
    Overlay overlay{blank_.printed, band_pass(laid.pixels), blank_.near_print, laid.covered};
    overlay.seen.setTo(0, ~laid.covered);
    return overlay;
  }

  // Features may crowd in a heading, and blurred ones are not where sharp ones are. Blocks lie all over the page.
  cv::Matx33d polish(const cv::Matx33d& to_scan) const {
    Matches blocks;
    for (const Shift& shift : match_blocks(lay_over({to_scan}), kSparseStep)) {
      if (std::min(shift.weight[0], shift.weight[1]) < kLeastFirmness) continue;
      blocks.in_scan.push_back(shift.at + cv::Point2f(shift.by));
      blocks.in_blank.push_back(shift.at);
    }
    const std::optional<Consensus> flat = find_consensus(blocks, kPolishedDistance);
    return flat && 2 * flat->inliers > blocks.count() ? to_scan * flat->homography.inv() : to_scan;
  }

  // The matched features bring the print within reach of block matching, and each pass of that reaches a little further
  // into a lifted corner.
  Curl follow_curl(const cv::Matx33d& to_scan, const Matches& matches) const {
    Curl curl(size(), shifts_of(matches, to_scan), kFeatureStiffness, kFeatureTolerance);
    for (int pass = 0; pass < kMostPasses; ++pass) {
      std::vector<Shift> shifts = match_blocks(lay_over({to_scan, curl}), kDenseStep);
      for (Shift& shift : shifts) shift.by += curl.at(shift.at);
      const Curl before = std::exchange(curl, Curl(size(), shifts, kBlockStiffness, kBlockTolerance));
      const auto has_settled = [&](const Shift& shift) {
        return cv::norm((curl.at(shift.at) - before.at(shift.at)).mul(shift.weight)) < kSettled;
      };
      if (std::all_of(shifts.begin(), shifts.end(), has_settled)) break;
    }
    return curl;
  }

 private:
  cv::Size size() const { return blank_.printed.size(); }

  std::vector<Shift> shifts_of(const Matches& matches, const cv::Matx33d& to_scan) const {
    const cv::Matx33d from_scan = to_scan.inv();
    std::vector<Shift> shifts;
    for (int i = 0; i < matches.count(); ++i) {
      const cv::Point2f at = project(blank_.map.from_page, matches.in_blank[i]);
      const cv::Point2f by = cv::Point2f(project(from_scan, matches.in_scan[i])) - at;
      if (cv::norm(by) < kDeepestCurl) shifts.push_back({at, by, {1, 1}});
    }
    return shifts;
  }

  InkMap scan_;
  const BlankPrint& blank_;
};

}  // namespace

BlankPrint::BlankPrint(const cv::Mat& blank) : map(ink_map_of(blank, kMapSide)), printed(band_pass(map.ink)) {
  // What counts as print is set for black, and some forms are printed in a pale colour.
  printed *= std::clamp(kBlackPrint / (cv::norm(printed, cv::NORM_INF) + 1), 1.0, 8.0);
  near_print = near_print_of(printed);
}

PageFit fit_page(const cv::Mat& scan, const InkMap& map, const BlankPrint& blank, const Matches& matches, Warp warp) {
  PageFit fit{.matches = matches.count()};
  const std::optional<Consensus> consensus = find_consensus(matches, kInlierDistance / blank.map.from_page(0, 0));
  if (!consensus) return fit;
  fit.inliers = consensus->inliers;
  const cv::Matx33d to_scan = (blank.map.from_page * consensus->homography).inv();
  if (!is_view_of_paper(to_scan, blank.printed.size())) return fit;

  // A photo's page fills only part of the frame, so its map is made again with the print as large as the blank's.
  const double zoom = 1 / magnification(map.from_page * to_scan, cv::Point(blank.printed.size() / 2));
  if (zoom > kMostZoom || zoom < 1 / kMostZoom) return fit;
  const int side = cvRound(zoom * std::max(map.ink.rows, map.ink.cols));
  const Fitter fitter(zoom > 0.85 && zoom < 1.1 ? map : ink_map_of(scan, side), blank);

  fit.placement = {fitter.polish(to_scan)};
  fit.agreement = judge(fitter.lay_over(fit.placement));
  if (warp == Warp::kFollowCurl) {
    const Placement curled{fit.placement.to_scan, fitter.follow_curl(fit.placement.to_scan, matches)};
    const Agreement agreement = judge(fitter.lay_over(curled));
    if (curled.curl.strain() <= kMostStrain && agreement.correlation > fit.agreement.correlation + kLeastGain) {
      fit.placement = curled;
      fit.agreement = agreement;
    }
  }
  return fit;
}

}  // namespace inkmend
