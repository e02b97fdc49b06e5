// Aligns degraded scans of a form whose true geometry is known, and reports success, error and processor time.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <ctime>
#include <opencv2/features2d.hpp>

#include "data/alignment/features.h"
#include "data/forms/synthesis/form_maker.h"
#include "tests/support/form_scans.h"

namespace {

using namespace inkmend;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The method as published: plain SIFT on the whole page. The blank's are found once, and are not timed.
class FullPageAligner {
 public:
  FullPageAligner(const cv::Mat& blank, int features) : count_(features), blank_(find(blank)) {}

  Alignment align(const cv::Mat& scan) const {
    const std::optional<Consensus> found = find_consensus(match_features(find(scan), blank_, count_), 3);
    if (!found) return {.refusal = "no homography"};
    return {.locate = [back = found->homography.inv()](cv::Point2d place) { return project(back, place); }};
  }

 private:
  Features find(const cv::Mat& page) const {
    std::vector<cv::KeyPoint> found;
    Features features;
    cv::SIFT::create(count_)->detectAndCompute(page, cv::noArray(), found, features.descriptors);
    cv::KeyPoint::convert(found, features.points);
    return features;
  }

  int count_;
  Features blank_;
};

void print_spread(const char* name, std::vector<double> values) {
  if (values.empty()) return;
  std::sort(values.begin(), values.end());
  fmt::print("{:24} least {:7.3f}  median {:7.3f}  most {:7.3f}\n", name, values.front(), values[values.size() / 2],
             values.back());
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Measures alignment on one core");
  std::string blank_file;
  int count = 20, full_page = 0;
  Camera camera;
  bool follow_curl = false, chain = false;
  app.add_option("--form", blank_file, "a blank, whose first page is scanned; the project's own if not given");
  app.add_option("--count", count)->check(CLI::PositiveNumber);
  app.add_option("--curl", camera.curl, "how far the paper bends, in pixels");
  app.add_flag("--follow-curl", follow_curl);
  app.add_flag("--chain", chain, "take documents of the degradation chain, all of them curled");
  app.add_option("--full-page", full_page, "use SIFT on the full page, with at most so many features");
  CLI11_PARSE(app, argc, argv);
  cv::setNumThreads(1);

  const Form form = load_form({blank_file});
  const cv::Mat& blank = form.pages.front().blank;
  const Aligner aligner(form);
  aligner.align(blank);  // which finds the blank's features
  std::optional<FullPageAligner> published;
  if (full_page > 0) published.emplace(blank, full_page);

  FormConfig photos{.handwriting = 0.3, .marks = 0.8, .pens = 0.5};  // as in configs/form.yaml, but for the curl
  photos.chain.curl.probability = 1;
  photos.chain.light.probability = photos.chain.shadow.probability = 0.3;
  photos.chain.dither.probability = 0.08;
  photos.chain.jpeg.probability = 0.4;
  const FormMaker maker(photos, form);

  std::vector<double> seconds, corners, errors, correlations, inliers, psnr;
  for (int i = 0; i < count; ++i) {
    cv::RNG random(7919 * (i + 1ULL));
    const DocumentRecord record = maker.invent(Split::kTest, i);
    const cv::Mat page = chain ? draw_clean_page(record, form) : scribble_on(blank, random);
    Scan scan = chain ? scan_of(page, form.dpi, record.degradation) : scan_of(page, camera, random);
    if (!chain) scan.pixels = degrade_heavily(scan.pixels, random);
    const double start = processor_seconds();
    const Alignment found = published ? published->align(scan.pixels)
                                      : aligner.align(scan.pixels, follow_curl ? Warp::kFollowCurl : Warp::kHomography);
    seconds.push_back(processor_seconds() - start);
    if (!found.refusal.empty()) {
      fmt::print("scan {}: {}\n", i, found.refusal);
      continue;
    }
    corners.push_back(corner_error(found, scan));
    errors.push_back(median_error(found, scan));
    if (published) continue;
    correlations.push_back(found.correlation);
    inliers.push_back(found.inliers);
    psnr.push_back(cv::PSNR(found.pixels, page));
  }
  fmt::print("aligned {} of {}\n", corners.size(), count);
  print_spread("core-seconds", seconds);
  print_spread("corner error, px", corners);
  print_spread("median error, px", errors);
  print_spread("correlation", correlations);
  print_spread("inliers", inliers);
  print_spread("PSNR, dB", psnr);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "align_bench: {}\n", error.what());
  return 1;
}
