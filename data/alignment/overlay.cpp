#include "data/alignment/overlay.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

constexpr float kFaintestPrint = 6;

// Print is compared in windows of about two words, which step by a cell.
constexpr int kCell = 4, kWindowColumns = 11, kWindowRows = 3;
constexpr float kFaintestLettering = 1.5;
constexpr double kMostKept = 0.35, kLeastForeign = 1.5, kStrengthRange = 3;
constexpr double kFewestCells = 60, kCellsPerDamage = 600, kEnoughCells = 300;
// About 4 by 2 inches.
constexpr int kWidestLabel = 400, kAreaOfLabel = 400 * 180;
constexpr double kLeastBaselineCorrelation = 0.7;

cv::Mat1f window_means(const cv::Mat1f& values) {
  const cv::Size cells(values.cols / kCell, values.rows / kCell);
  cv::Mat1f means;
  cv::resize(values(cv::Rect({}, cells * kCell)), means, cells, 0, 0, cv::INTER_AREA);
  return averaged(means, {kWindowColumns, kWindowRows});
}

// Any two forms agree about some rules and baselines. The mixed derivative drops those, and keeps letters and corners.
cv::Mat1f lettering_of(const cv::Mat1f& band) {
  cv::Mat1f lettering;
  cv::Sobel(band, lettering, CV_32F, 1, 1, 3, 0.25);
  return lettering;
}

float median_of(const cv::Mat1f& values, const cv::Mat1b& mask) {
  std::vector<float> chosen;
  for (int i = 0; i < static_cast<int>(values.total()); ++i) {
    if (mask(i)) chosen.push_back(values(i));
  }
  const auto middle = chosen.begin() + std::ssize(chosen) / 2;
  std::nth_element(chosen.begin(), middle, chosen.end());
  return *middle;
}

// Mean products of the blank's lettering and the scan's, in the window around each cell.
struct Windows {
  cv::Mat1f expected, shared, found;
  cv::Mat1b lettered;  // and covered
};

Windows compare_windows(const Overlay& overlay) {
  const cv::Mat1f printed = lettering_of(overlay.printed), seen = lettering_of(overlay.seen);
  const cv::Mat1f expected = window_means(printed.mul(printed));
  return {expected, window_means(printed.mul(seen)), window_means(seen.mul(seen)),
          (expected > kFaintestLettering * kFaintestLettering) & (window_means(cv::Mat1f(overlay.covered)) > 254)};
}

// Each window counts alike, or a few bold stamps would outweigh all the small print.
double mean_correlation(const Windows& windows) {
  cv::Mat1f norms;
  cv::sqrt(cv::abs(windows.expected.mul(windows.found)) + 1e-3, norms);
  return cv::mean(windows.shared / norms, windows.lettered)[0];
}

// In the map's pixels, the one with the most cells first.
std::vector<cv::Rect> patches_of(const cv::Mat1b& cells, double fewest) {
  cv::Mat labels, centres;
  cv::Mat1i patches;
  const int count = cv::connectedComponentsWithStats(cells, labels, patches, centres);
  std::multimap<int, cv::Rect, std::greater<>> by_area;
  for (int label = 1; label < count; ++label) {
    const int* patch = patches[label];
    if (patch[cv::CC_STAT_AREA] < fewest) continue;
    by_area.emplace(patch[cv::CC_STAT_AREA],
                    cv::Rect(cv::Point(patch[cv::CC_STAT_LEFT], patch[cv::CC_STAT_TOP]) * kCell,
                             cv::Size(patch[cv::CC_STAT_WIDTH], patch[cv::CC_STAT_HEIGHT]) * kCell));
  }
  std::vector<cv::Rect> boxes;
  for (const auto& [area, box] : by_area) boxes.push_back(box);
  return boxes;
}

bool keeps_baselines(const Overlay& overlay, cv::Rect place) {
  cv::Mat1f printed, seen;
  cv::reduce(overlay.printed(place), printed, 1, cv::REDUCE_AVG);
  cv::reduce(overlay.seen(place), seen, 1, cv::REDUCE_AVG);
  return printed.dot(seen) > kLeastBaselineCorrelation * cv::norm(printed) * cv::norm(seen);
}

// A revision rewords its lines where they stand, or else moves all that follows. A label is small and lies anyhow.
bool are_labels(const Overlay& overlay, const std::vector<cv::Rect>& patches) {
  int area = 0;
  for (const cv::Rect& patch : patches) {
    if (patch.width > kWidestLabel || keeps_baselines(overlay, patch)) return false;
    area += patch.area();
  }
  return area <= kAreaOfLabel;
}

// In each window the scan is `kept` times the blank, plus something foreign. Writing adds to the second and leaves the
// first; fading lowers the first and leaves the second; a stamp can hide the first, but is far bolder. Only other print
// takes the place of the blank's and is about as strong.
std::vector<cv::Rect> find_other_print(const Windows& windows) {
  const auto& [expected, shared, found, lettered] = windows;
  const cv::Mat1f kept = shared / expected, strength = found / expected;
  const cv::Mat1f foreign = found - kept.mul(shared);
  const double usually_kept = median_of(kept, lettered), usual_strength = median_of(strength, lettered);
  const cv::Mat1b other = lettered & (kept < kMostKept * usually_kept) &
                          (foreign > kLeastForeign * median_of(foreign, lettered)) &
                          (strength > usual_strength / kStrengthRange) & (strength < usual_strength * kStrengthRange);
  // Damage alone makes larger patches on a poor scan.
  const double damage = 1 - usually_kept * usually_kept / std::max(usual_strength, 1e-9);
  return patches_of(other, std::min(kFewestCells + kCellsPerDamage * damage, kEnoughCells));
}

}  // namespace

cv::Mat1b near_print_of(const cv::Mat1f& printed) { return grown(printed > kFaintestPrint, 3); }

Agreement judge(const Overlay& overlay) {
  if (std::min(overlay.printed.rows, overlay.printed.cols) < kCell) return {};
  const Windows windows = compare_windows(overlay);
  if (cv::countNonZero(windows.lettered) == 0) return {};
  const std::vector<cv::Rect> other = find_other_print(windows);
  return {.correlation = mean_correlation(windows),
          .coverage = 1.0 * cv::countNonZero(overlay.near_print & overlay.covered) /
                      std::max(1, cv::countNonZero(overlay.near_print)),
          .changed = are_labels(overlay, other) ? std::nullopt : std::optional(other.front())};
}

}  // namespace inkmend
