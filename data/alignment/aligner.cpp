#include "data/alignment/aligner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "data/alignment/page_fit.h"
#include "data/grey_levels.h"

namespace inkmend {
namespace {

// The second is for the rare scan in which the first finds too little.
constexpr std::array<Effort, 2> kEfforts{{{800, 1500}, {1400, 4000}}};
// Only the scan's strongest features are looked for on every page. Pages may be copies of each other but for a line, so
// the runners-up are fitted too.
constexpr int kVotingFeatures = 250;
constexpr size_t kMostCandidates = 4;

constexpr double kLeastCorrelation = 0.4, kLeastCoverage = 0.6;
// Above this, the two share a layout.
constexpr double kRelatedCorrelation = 0.1;

// Prepares each thing when it is first needed.
class BlankPage {
 public:
  explicit BlankPage(const cv::Mat& blank) : blank_(blank) {}

  cv::Size size() const { return blank_.size(); }

  const Features& features(size_t effort) {
    const std::lock_guard lock(mutex_);
    std::optional<Features>& found = features_[effort];
    if (!found) found = features_of(ink_map_of(blank_, std::max(kMapSide, kEfforts[effort].side)), kEfforts[effort]);
    return *found;
  }

  const BlankPrint& print() {
    const std::lock_guard lock(mutex_);
    if (!print_) print_.emplace(blank_);
    return *print_;
  }

 private:
  cv::Mat blank_;
  std::mutex mutex_;
  std::array<std::optional<Features>, kEfforts.size()> features_;
  std::optional<BlankPrint> print_;
};

struct Choice {
  int page = 0;
  PageFit fit{};

  bool resembles() const { return fit.agreement.correlation >= kLeastCorrelation; }
  bool accepted() const { return resembles() && fit.agreement.coverage >= kLeastCoverage && !fit.agreement.changed; }
  auto merit() const { return std::tuple(accepted(), fit.agreement.correlation * fit.agreement.coverage, fit.matches); }
  bool operator<(const Choice& other) const { return merit() < other.merit(); }
};

bool is_empty(const InkMap& map) {
  constexpr double kFaintestMark = 6, kLeastMarkedShare = 0.002;
  return cv::countNonZero(band_pass(map.ink) > kFaintestMark) <
         kLeastMarkedShare * static_cast<double>(map.ink.total());
}

std::string name_place(cv::Rect place, cv::Size page) {
  constexpr std::array kRows{"top", "middle", "bottom"}, kColumns{" left", "", " right"};
  const cv::Point centre = (place.tl() + place.br()) / 2;
  return std::string(kRows[3 * centre.y / page.height]) + kColumns[3 * centre.x / page.width];
}

}  // namespace

struct Aligner::Pages {
  std::string form_name;
  std::deque<BlankPage> all;

  std::vector<int> candidates(const Features& scan, size_t effort) {
    if (all.size() == 1) return {0};
    std::vector<int> votes, pages;
    for (BlankPage& page : all) votes.push_back(match_features(scan, page.features(effort), kVotingFeatures).count());
    for (int page = 0; page < std::ssize(all); ++page) {
      if (2 * votes[page] >= *std::max_element(votes.begin(), votes.end())) pages.push_back(page);
    }
    std::stable_sort(pages.begin(), pages.end(), [&](int a, int b) { return votes[a] > votes[b]; });
    pages.resize(std::min(pages.size(), kMostCandidates));
    return pages;
  }

  Choice choose(const cv::Mat& scan, size_t effort, Warp warp) {
    const InkMap map = ink_map_of(scan, std::max(kMapSide, kEfforts[effort].side));
    const Features features = features_of(map, kEfforts[effort]);
    Choice best;
    for (const int page : candidates(features, effort)) {
      const Matches matches = match_features(features, all[page].features(effort), kEfforts[effort].features);
      best = std::max(best, Choice{page, fit_page(scan, map, all[page].print(), matches, warp)});
    }
    return best;
  }

  std::string explain(const cv::Mat& scan, const Choice& refused, Warp warp) {
    const PageFit& fit = refused.fit;
    const std::string page = all.size() == 1 ? form_name : fmt::format("page {} of {}", refused.page + 1, form_name);
    if (refused.resembles() && fit.agreement.changed) {
      return fmt::format("its print differs from that of {} near the {}; give the blank of the same revision", page,
                         name_place(*fit.agreement.changed, all[refused.page].print().printed.size()));
    }
    if (refused.resembles()) {
      return fmt::format("it shows only {:.0f}% of {}; scan the whole page", std::floor(100 * fit.agreement.coverage),
                         page);
    }
    if (is_empty(ink_map_of(scan, kMapSide))) return "the page is empty";
    cv::Mat mirrored;
    cv::flip(scan, mirrored, 1);
    if (choose(mirrored, 0, warp).resembles()) return "the page is mirrored; flip it, or scan the side with the print";
    if (fit.agreement.correlation < kRelatedCorrelation)
      return fmt::format("it is not {}; give this form's own blank", form_name);
    return fmt::format(
        "it resembles {}, but is another revision or too damaged to tell; give the blank of the same revision", page);
  }
};

Aligner::Aligner(const Form& form) : pages_(std::make_unique<Pages>()) {
  pages_->form_name = form.name;
  for (const FormPage& page : form.pages) pages_->all.emplace_back(page.blank);
}

Aligner::~Aligner() = default;

Alignment Aligner::align(const cv::Mat& scan, Warp warp) const {
  Choice choice;
  for (size_t effort = 0; effort < kEfforts.size() && !choice.accepted(); ++effort) {
    choice = std::max(choice, pages_->choose(scan, effort, warp));
  }
  const PageFit& fit = choice.fit;
  Alignment result{
      .page = choice.page, .matches = fit.matches, .inliers = fit.inliers, .correlation = fit.agreement.correlation};
  if (!choice.accepted()) {
    result.refusal = pages_->explain(scan, choice, warp);
    return result;
  }

  BlankPage& blank = pages_->all[choice.page];
  const cv::Matx33d to_map = blank.print().map.from_page, homography = (fit.placement.to_scan * to_map).inv();
  const Resampled resampled = resample(scan, fit.placement, blank.size(), to_map);
  result.homography = homography * (1 / homography(2, 2));
  result.locate = [placement = fit.placement, to_map](cv::Point2d place) {
    return placement.locate(project(to_map, place));
  };
  result.pixels = resampled.pixels;
  result.covered = resampled.covered;
  result.pixels.setTo(quantile_of(result.pixels, 0.5, result.covered), ~result.covered);
  return result;
}

}  // namespace inkmend
