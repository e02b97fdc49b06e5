#include "eval/scores.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>
#include <stdexcept>
#include <vector>

#include "eval/fidelity.h"
#include "eval/ink.h"
#include "eval/strokes.h"

namespace inkmend {

PageScores score_page(const cv::Mat& restored, const cv::Mat& clean, InkRule rule) {
  const bool is_page = !clean.empty() && (clean.type() == CV_8UC1 || clean.type() == CV_8UC3);
  if (!is_page || restored.size() != clean.size() || restored.type() != clean.type()) {
    throw std::runtime_error(
        fmt::format("cannot score {}x{}x{} against {}x{}x{}; give 8-bit pages of one size and colour", restored.cols,
                    restored.rows, restored.channels(), clean.cols, clean.rows, clean.channels()));
  }
  const InkMasks ink = find_ink(restored, clean, rule);
  return {.psnr = psnr(restored, clean),
          .ssim = ssim(restored, clean),
          .f_measure = f_measure(ink),
          .drd = drd(ink),
          .drd_paper = drd_paper(ink),
          .bf1 = bf1(ink),
          .cldice = cldice(ink)};
}

Summary summarise(std::span<const PageScores> pages, const Measure& measure) {
  std::vector<double> values;
  for (const PageScores& page : pages) {
    if (const auto& score = page.*measure.score) values.push_back(*score);
  }
  const int count = static_cast<int>(values.size());
  Summary summary{.mean = {}, .pages = count, .left_out = static_cast<int>(pages.size()) - count};
  if (count == 0) return summary;
  const double mean = cv::mean(values)[0];
  summary.mean = mean;
  if (count > 1) summary.deviation = cv::norm(cv::Mat(values) - mean) / std::sqrt(count - 1);
  return summary;
}

}  // namespace inkmend
