#include "experiments/report/crop.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "experiments/restoration/tiler.h"
#include "experiments/scoring/score_table.h"

namespace inkmend {

cv::Rect telling_crop(const PagePair& pair, cv::Size size) {
  size = {std::min(size.width, pair.clean.cols), std::min(size.height, pair.clean.rows)};
  const cv::Mat degraded = convert_colour(pair.degraded, colour_for_channels(pair.clean.channels()));
  cv::Rect best;
  double best_interest = -1;
  for (const int top : tile_starts(pair.clean.rows, size.height)) {
    for (const int left : tile_starts(pair.clean.cols, size.width)) {
      const cv::Rect crop({left, top}, size);
      cv::Scalar mean, contrast;
      // On a form, print is no writing.
      cv::meanStdDev(pair.form ? cv::Mat(pair.form->blank(crop) - pair.clean(crop)) : pair.clean(crop), mean, contrast);
      const double interest = contrast[0] * cv::norm(degraded(crop), pair.clean(crop));
      if (interest > best_interest) {
        best = crop;
        best_interest = interest;
      }
    }
  }
  return best;
}

std::string describe_errors(const std::optional<Reading>& reading) {
  return reading ? ", CER " + format_score("cer", reading->scores.characters.rate()) : "";
}

std::string page_caption(std::string_view title, const ScoredPage& page) {
  return fmt::format("{}, {}{}", title, page.image.psnr ? fmt::format("{:.2f} dB", *page.image.psnr) : "identical",
                     describe_errors(page.reading));
}

}  // namespace inkmend
