#include "eval/scores.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>
#include <stdexcept>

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
  scores.marks_kept = share_within(marks, ink.found);
  scores.false_ink = false_ink(ink);
  return scores;
}

}  // namespace inkmend
