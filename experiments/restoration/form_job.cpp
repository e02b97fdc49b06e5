#include "experiments/restoration/form_job.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/form.h"
#include "data/grey_levels.h"
#include "experiments/restoration/broad_marks.h"
#include "experiments/restoration/lost_ink.h"
#include "experiments/restoration/tabletop.h"

namespace inkmend {
namespace {

cv::Mat network_input(const cv::Mat& scan, const cv::Mat& blank, const Signature& model) {
  if (!model.sees_blank) return scan;
  cv::Mat both;
  cv::merge(std::vector{scan, blank}, both);
  return both;
}

cv::Mat fuse_as_published(const cv::Mat& raw, const AlignedForm& form) {
  cv::Mat share, fused;
  form.mask.convertTo(share, CV_32F, 1.0 / 255);
  cv::blendLinear(raw, form.blank, share, 1 - share, fused);
  return fused;
}

// The blank, with whatever the network darkens inside the fields.
cv::Mat filled_in(const cv::Mat& raw, const AlignedForm& form) {
  cv::Mat page = form.blank.clone();
  cv::Mat(cv::min(raw, form.blank)).copyTo(page, form.mask == kEditable);
  return page;
}

cv::Mat beside_the_values(const cv::Mat& filled, const AlignedForm& form, double scale) {
  constexpr int kWritten = 64;
  const cv::Mat fields = form.mask == kEditable;
  return grown(fields & (form.blank - filled > kWritten), 5 * scale) & ~fields;
}

// Where it is unsure, a network draws faintly and thinly, so its marks are strengthened. They get a rim that
// is just dark enough to count as ink, which leaves what it was sure of standing out.
cv::Mat with_networks_marks(const cv::Mat& filled, const cv::Mat& raw, const AlignedForm& form, double scale) {
  constexpr int kFaintestMark = 48, kGain = 3, kInk = 140;
  const cv::Mat marks = form.blank - raw, soft = blurred(marks, 0.7 * scale);
  cv::Mat page = filled.clone();
  cv::Mat(form.blank - cv::max(marks, cv::min(cv::Mat(kGain * soft), kInk)))
      .copyTo(page, grown(marks > kFaintestMark, scale) & (form.mask != kEditable));
  return page;
}

// The network's marks are crisper, but those from the scan stand wherever it has drawn clearly less.
cv::Mat best_of_both(const cv::Mat& filled, cv::Mat by_network, const cv::Mat& from_scan, double scale) {
  constexpr double kEnough = 0.75;
  const auto ink_added_by = [&](const cv::Mat& page) { return averaged(filled - page, square_of(3 * scale)); };
  const cv::Mat lacking = grown(ink_added_by(by_network) < kEnough * ink_added_by(from_scan), scale);
  cv::Mat(cv::min(by_network, from_scan)).copyTo(by_network, lacking);
  return by_network;
}

cv::Mat keeping_ink(const cv::Mat& raw, const AlignedForm& form, const Flattened& flattened, const Signature& model) {
  const double scale = flattened.scale;
  const cv::Mat filled = model.fuses ? filled_in(raw, form) : raw;
  FoundInk found = find_lost_ink(filled, form.blank, beside_the_values(filled, form, scale), flattened);
  if (model.fuses && model.learns_whole_page) {
    cv::Mat by_network = with_networks_marks(filled, raw, form, scale);
    filled.copyTo(by_network, ~found.possible);  // it may take a tint that a copier has blackened for a mark
    found.page = best_of_both(filled, by_network, found.page, scale);
  }
  cv::Mat page = with_broad_marks(found.page, form.blank, flattened);
  // The blank's print would hide what is on a label.
  flattened.plain.copyTo(page, found.covered | light_on_dark(form.blank, flattened));
  if (!form.unseen.empty()) form.blank.copyTo(page, form.unseen);
  return page;
}

}  // namespace

PageJob form_job(const AlignedForm& form, const FormMethod& method) {
  const Signature model = method.model;
  if (method.exact || !model.trained) {
    return {network_input(form.scan, form.blank, model), form.dpi,
            [=](const cv::Mat& raw) { return model.fuses ? fuse_as_published(raw, form) : raw; }};
  }
  const Flattened flattened(without_table(form.scan, form.blank, form.unseen, form.dpi), form.blank, form.dpi);
  return {network_input(flattened.evenly_lit(), form.blank, model), form.dpi,
          [=](const cv::Mat& raw) { return keeping_ink(raw, form, flattened, model); }};
}

}  // namespace inkmend
