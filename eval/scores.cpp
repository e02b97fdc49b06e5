#include "eval/scores.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>
#include <stdexcept>
#include <vector>

#include "data/forms/form.h"
#include "eval/fidelity.h"
#include "eval/ink.h"
#include "eval/strokes.h"

namespace inkmend {

PageScores score_page(const cv::Mat& restored, const cv::Mat& clean, InkRule rule,
                      const std::optional<FormTruth>& form) {
  const bool is_page = !clean.empty() && (clean.type() == CV_8UC1 || clean.type() == CV_8UC3);
  if (!is_page || restored.size() != clean.size() || restored.type() != clean.type()) {
    throw std::runtime_error(
        fmt::format("cannot score {}x{}x{} against {}x{}x{}; give 8-bit pages of one size and colour", restored.cols,
                    restored.rows, restored.channels(), clean.cols, clean.rows, clean.channels()));
  }
  InkMasks ink = find_ink(restored, clean, rule);
  if (form) ink.region = form->mask == kEditable;
  PageScores scores{.psnr = psnr(restored, clean),
                    .ssim = ssim(restored, clean),
                    .f_measure = f_measure(ink),
                    .drd = drd(ink),
                    .drd_paper = drd_paper(ink),
                    .bf1 = bf1(ink),
                    .cldice = cldice(ink)};
  if (!form) return scores;
  scores.field_psnr = psnr(restored, clean, ink.region);
  const cv::Mat marks = ink.truth & ~(find_ink(form->blank, clean, rule).found | ink.region);
  scores.mark_pixels = cv::countNonZero(marks);
  scores.marks_kept = share_found(ink, marks);
  scores.false_ink = false_ink(ink);
  return scores;
}

Summary summarise(std::span<const std::optional<double>> pages, std::span<const double> page_weights) {
  std::vector<double> values, weights;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (!pages[i]) continue;
    values.push_back(*pages[i]);
    weights.push_back(page_weights.empty() ? 1 : page_weights[i]);
  }
  const int count = static_cast<int>(values.size());
  Summary summary{.mean = {}, .pages = count, .left_out = static_cast<int>(pages.size()) - count};
  if (count == 0) return summary;
  const cv::Mat scores(values), shares = cv::Mat(weights) / cv::sum(weights)[0];
  const double mean = page_weights.empty() ? cv::mean(values)[0] : scores.dot(shares);
  const cv::Mat offsets = scores - mean;
  summary.mean = mean;
  if (count > 1) summary.deviation = std::sqrt(shares.dot(offsets.mul(offsets)) * count / (count - 1));
  return summary;
}

Summary summarise(std::span<const PageScores> pages, const Measure& measure) {
  std::vector<std::optional<double>> scores;
  std::vector<double> weights;
  for (const PageScores& page : pages) {
    scores.push_back(page.*measure.score);
    if (measure.weight) weights.push_back(page.*measure.weight);
  }
  return summarise(scores, weights);
}

}  // namespace inkmend
