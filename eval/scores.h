#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string_view>

#include "data/pairs.h"
#include "eval/summary.h"

namespace inkmend {

// A measure is empty where its formula divides by zero.
struct PageScores {
  std::optional<double> psnr;       // dB; empty if the images are identical
  std::optional<double> ssim;       // empty if a side is shorter than the 11-pixel window
  std::optional<double> f_measure;  // 0 to 1; empty if the clean page has no ink
  std::optional<double> drd;        // empty if no 8×8 block of the clean page mixes ink and paper
  std::optional<double> drd_paper;
  std::optional<double> bf1;  // 0 to 1; empty if the clean page has no ink
  std::optional<double> cldice;
  // Only on forms.
  std::optional<double> field_psnr{}, marks_kept{}, false_ink{};
  int mark_pixels = 0;
};

struct Measure {
  std::string_view name;
  std::optional<double> PageScores::*score;
  bool higher_is_better;
  std::string_view why_left_out;  // completes "2 pages left out: …"
  bool only_on_forms = false;
  int PageScores::*weight = nullptr;  // of a page in a summary; by default all count alike

  PageShare share_of(const PageScores& page) const { return PageShare::of(page.*score, weight ? page.*weight : 1); }
};

inline constexpr std::array kMeasures{
    Measure{"psnr", &PageScores::psnr, true, "identical to the clean page"},
    Measure{"ssim", &PageScores::ssim, true, "smaller than the 11x11 window"},
    Measure{"f_measure", &PageScores::f_measure, true, "no ink on the clean page"},
    Measure{"drd", &PageScores::drd, false, "no 8x8 block mixes ink and paper"},
    Measure{"drd_paper", &PageScores::drd_paper, false, "no 8x8 block mixes ink and paper"},
    Measure{"bf1", &PageScores::bf1, true, "no ink on the clean page"},
    Measure{"cldice", &PageScores::cldice, true, "no ink on the clean page"},
    Measure{"field_psnr", &PageScores::field_psnr, true, "identical to the clean page inside the fields", true},
    Measure{"marks_kept", &PageScores::marks_kept, true, "no marks outside the fields", true, &PageScores::mark_pixels},
    Measure{"false_ink", &PageScores::false_ink, false, "no empty paper", true},
};

enum class InkRule {
  kGlobal,    // darker than the midpoint of the clean page's two Otsu class means
  kAdaptive,  // darker than each image's own surroundings; for clean pages that are unevenly lit
};

// Both images are 8-bit grey or both RGB, of one size. Threads may score different pages at once.
// On a form, the F-measure and both DRDs are taken inside the fields.
PageScores score_page(const cv::Mat& restored, const cv::Mat& clean, InkRule rule = InkRule::kGlobal,
                      const std::optional<FormTruth>& form = {});

}  // namespace inkmend
