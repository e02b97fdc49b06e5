// Whether real scans look like a set's made-up ones.
#pragma once
#include <span>

#include "experiments/checks/set_survey.h"
#include "experiments/statistics/dense_region.h"

namespace inkmend {

inline constexpr int kComponents = 4, kLeastCoveragePages = 20, kMostCoveragePages = 1000;

struct RealScan {
  std::string name;
  std::string refusal{};  // why it is left out; then the rest is empty
  PageStatistics statistics{};
  Placed placed{};
  size_t cause = 0;                      // the statistic with the largest part of its distance
  std::vector<std::string> unmatched{};  // the statistics beyond all made-up pages', which four components can miss
};

struct RealCoverage {
  DenseRegion region;
  std::vector<Placed> made_up{};
  PageStatistics least{}, most{};  // of those
  std::vector<RealScan> scans{};
  int made_up_inside = 0, compared = 0, inside = 0;
  double lower_bound = 0;  // of inside / compared, at 95%
};

struct RealFile {
  std::filesystem::path path;
  std::string name;  // below its folder
};

// The page files of a folder, or one file.
std::vector<RealFile> list_real_files(const std::filesystem::path& source);

void require_pages_for_coverage(int pages);

// Scans of a form are first aligned to its blank, which also gives them the set's resolution. The blank is left out.
RealCoverage check_coverage(const SetSurvey& survey, std::span<const RealFile> files);

}  // namespace inkmend
