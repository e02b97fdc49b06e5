#include "experiments/checks/real_coverage.h"

#include <algorithm>
#include <atomic>
#include <opencv2/imgproc.hpp>

#include "data/alignment/aligner.h"
#include "data/pages/open_page_files.h"
#include "data/pages/page_folder.h"
#include "data/parallel.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/output_plan.h"
#include "experiments/restoration/pipeline.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr double kShare = 0.95;

// The pages of a form differ in their print, so each is taken relative to its own blank.
class Baselines {
 public:
  explicit Baselines(const SetSurvey& survey) {
    if (!survey.form) return;
    for (const FormPage& page : survey.form->pages) blanks_.push_back(page_statistics(page.blank));
  }

  cv::Mat1d row(const PageStatistics& statistics, int page) const {
    return cv::Mat1d(blanks_.empty() ? statistics : PageStatistics(statistics - blanks_.at(page)), true).t();
  }

 private:
  std::vector<PageStatistics> blanks_;
};

struct RealPage {
  RealScan scan;
  std::optional<PlannedPage> source{};
  int page = 0;  // of the form
};

std::vector<RealPage> pages_in(std::span<const RealFile> files) {
  std::vector<RealPage> pages;
  for (const RealFile& file : files) {
    try {
      const int count = PageFile(file.path).page_count();
      for (int i = 0; i < count; ++i) {
        pages.push_back(
            {{count == 1 ? file.name : fmt::format("{}, page {}", file.name, i + 1)}, PlannedPage{file.path, i, {}}});
      }
    } catch (const std::runtime_error& error) {
      pages.push_back({{file.name, error.what()}});
    }
  }
  return pages;
}

// Whether the page, taken as a blank, gives this one again. No scan lies so exactly.
bool is_the_blank(const PlannedPage& source, const Alignment& found, const Form& form) {
  constexpr double kMostShift = 0.01, kShrink = 0.25, kMostLevels = 96;  // other renderers differ by about 65
  const cv::Mat& blank = form.pages.at(found.page).blank;
  if (std::hypot(found.homography(0, 2), found.homography(1, 2)) > kMostShift * blank.cols) return false;
  cv::Mat ours, theirs;
  try {
    theirs = load_form({.blank = source.input, .dpi = form.dpi}).pages.at(source.index).blank;
  } catch (const std::runtime_error&) {
    return false;  // it cannot be a blank
  }
  cv::resize(blank, ours, cv::Size(cv::Size2d(blank.size()) * kShrink), 0, 0, cv::INTER_AREA);
  cv::resize(theirs, theirs, ours.size(), 0, 0, cv::INTER_AREA);
  return cv::norm(ours, theirs, cv::NORM_INF) <= kMostLevels;
}

void measure(RealPage& real, const cv::Mat& pixels, const SetSurvey& survey, const std::optional<Aligner>& aligner) {
  if (!aligner) {
    real.scan.statistics = page_statistics(pixels);
    return;
  }
  const Alignment found = aligner->align(pixels);
  real.scan.refusal = found.refusal;
  real.page = found.page;
  if (!found.refusal.empty()) return;
  if (is_the_blank(*real.source, found, *survey.form)) {
    real.scan.refusal = "it is the blank form or a copy of it, and no scan";
    return;
  }
  real.scan.statistics = page_statistics(found.pixels, found.covered);
}

void measure_all(std::vector<RealPage>& pages, const SetSurvey& survey) {
  std::optional<Aligner> aligner;
  if (survey.form) aligner.emplace(*survey.form);
  OpenPageFiles files;
  std::atomic<size_t> next = 0;
  Progress progress("real scans", std::ssize(pages));
  for_each_in_parallel(static_cast<int>(std::min(pages.size(), pages_at_once(true))), [&](int) {
    for (size_t i = next++; i < pages.size(); i = next++) {
      RealPage& real = pages[i];
      try {
        if (real.source) {
          measure(real, files.read(real.source->input, real.source->index, Colour::kGrey).pixels, survey, aligner);
        }
      } catch (const std::exception& error) {
        real.scan.refusal = error.what();
      }
      progress.advance();
    }
  });
}

void place(RealScan& scan, const cv::Mat1d& row, const cv::Mat1d& sample, const DenseRegion& region) {
  scan.placed = region.place(row);
  const std::vector<double>& parts = scan.placed.parts;
  scan.cause = std::max_element(parts.begin(), parts.end()) - parts.begin();
  for (int j = 0; j < sample.cols; ++j) {
    double least = 0, most = 0;
    cv::minMaxLoc(sample.col(j), &least, &most);
    if (row(j) < least || row(j) > most) scan.unmatched.emplace_back(kPageStatistics[j]);
  }
}

}  // namespace

std::vector<RealFile> list_real_files(const std::filesystem::path& source) {
  if (std::filesystem::is_regular_file(source)) return {{source, source.filename().string()}};
  std::vector<RealFile> files;
  for (const auto& file : list_page_files(source)) files.push_back({file, file.lexically_relative(source).string()});
  return files;
}

void require_pages_for_coverage(int pages) {
  if (pages >= kLeastCoveragePages) return;
  fail("--real needs a set of at least {} usable pages, but this has {}; raise data.count", kLeastCoveragePages, pages);
}

RealCoverage check_coverage(const SetSurvey& survey, std::span<const RealFile> files) {
  const Baselines baselines(survey);
  cv::Mat1d sample, as_measured;
  for (const SurveyedDocument& document : survey.documents) {
    if (!document.statistics) continue;
    sample.push_back(baselines.row(*document.statistics, document.page));
    as_measured.push_back(cv::Mat1d(cv::Mat1d(*document.statistics).t()));
  }
  require_pages_for_coverage(sample.rows);
  RealCoverage coverage{DenseRegion(sample, kComponents, kShare)};
  for (int j = 0; j < sample.cols; ++j) cv::minMaxLoc(as_measured.col(j), &coverage.least[j], &coverage.most[j]);
  for (int i = 0; i < sample.rows; ++i) {
    coverage.made_up_inside += coverage.made_up.emplace_back(coverage.region.place(sample.row(i))).inside ? 1 : 0;
  }

  std::vector<RealPage> pages = pages_in(files);
  measure_all(pages, survey);
  for (const RealPage& real : pages) {
    RealScan& scan = coverage.scans.emplace_back(real.scan);
    if (!scan.refusal.empty()) continue;
    place(scan, baselines.row(scan.statistics, real.page), sample, coverage.region);
    ++coverage.compared;
    coverage.inside += scan.placed.inside ? 1 : 0;
  }
  if (coverage.compared > 0) coverage.lower_bound = least_share(coverage.inside, coverage.compared, kShare);
  return coverage;
}

}  // namespace inkmend
