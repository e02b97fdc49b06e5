#include "experiments/checks/real_coverage.h"

#include <algorithm>
#include <future>
#include <opencv2/imgproc.hpp>

#include "data/alignment/aligner.h"
#include "data/pages/open_page_files.h"
#include "data/pages/page_folder.h"
#include "data/pairs.h"
#include "data/parallel.h"
#include "experiments/process/progress.h"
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
  PageLocation where{};
  int page = 0;  // of the form
  // Its whole file, read as a blank when the first of its pages asks.
  std::shared_future<Form> as_blank{};
};

std::vector<RealPage> pages_in(std::span<const RealFile> files, double dpi) {
  std::vector<RealPage> pages;
  for (const RealFile& file : files) {
    try {
      const int count = PageFile(file.path).page_count();
      const std::shared_future as_blank =
          std::async(std::launch::deferred, load_form, FormSource{.blank = file.path, .dpi = dpi}).share();
      for (int i = 0; i < count; ++i) {
        const std::string name = count == 1 ? file.name : fmt::format("{}, page {}", file.name, i + 1);
        pages.push_back({.scan = {name}, .where = {file.path, i}, .as_blank = as_blank});
      }
    } catch (const std::runtime_error& error) {
      pages.push_back({{file.name, error.what()}});
    }
  }
  return pages;
}

// Whether the page, taken as a blank, gives this one again. No scan lies so exactly.
bool is_the_blank(const RealPage& real, const Alignment& found, const cv::Mat& blank) {
  constexpr double kMostShift = 0.01, kShrink = 0.25, kMostLevels = 96;  // other renderers differ by about 65
  if (std::hypot(found.homography(0, 2), found.homography(1, 2)) > kMostShift * blank.cols) return false;
  const cv::Size small(cv::Size2d(blank.size()) * kShrink);
  cv::Mat ours, theirs;
  try {
    cv::resize(real.as_blank.get().pages.at(real.where.index).blank, theirs, small, 0, 0, cv::INTER_AREA);
  } catch (const std::runtime_error&) {
    return false;  // it cannot be a blank
  }
  cv::resize(blank, ours, small, 0, 0, cv::INTER_AREA);
  return cv::norm(ours, theirs, cv::NORM_INF) <= kMostLevels;
}

void measure(RealPage& real, const cv::Mat& pixels, const SetSurvey& survey, const std::optional<Aligner>& aligner) {
  if (!aligner) {
    real.scan.statistics = page_statistics(pixels);
    return;
  }
  const Alignment found = aligner->align(pixels);
  if (!found.refusal.empty()) fail("{}", found.refusal);
  if (is_the_blank(real, found, survey.form->pages.at(found.page).blank)) {
    fail("it is the blank form or a copy of it, and no scan");
  }
  real.page = found.page;
  real.scan.statistics = page_statistics(found.pixels, found.covered);
}

void measure_all(std::vector<RealPage>& pages, const SetSurvey& survey) {
  std::optional<Aligner> aligner;
  if (survey.form) aligner.emplace(*survey.form);
  OpenPageFiles files;
  Progress progress("real scans", std::ssize(pages));
  const auto measure_one = [&](int i) {
    RealPage& real = pages[i];
    try {
      if (real.scan.refusal.empty()) {
        measure(real, files.read(real.where.file, real.where.index, Colour::kGrey).pixels, survey, aligner);
      }
    } catch (const std::exception& error) {
      real.scan.refusal = error.what();
    }
    real.as_blank = {};  // so that it is freed with the file's last page
    progress.advance();
  };
  for_each_in_parallel(static_cast<int>(pages.size()), measure_one, static_cast<int>(pages_at_once(true)));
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

  std::vector<RealPage> pages = pages_in(files, survey.form ? survey.form->dpi : 0);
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
