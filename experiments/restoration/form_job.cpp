#include "experiments/restoration/form_job.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/form.h"
#include "experiments/restoration/flattening.h"
#include "experiments/restoration/lost_ink.h"

namespace inkmend {
namespace {

constexpr int kLeastDarkeningOfMark = 64;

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

// Where the network draws ink that the blank does not have, with the soft edges around it.
cv::Mat marks_in(const cv::Mat& raw, const cv::Mat& blank) {
  cv::Mat marks = blank - raw > kLeastDarkeningOfMark;
  cv::dilate(marks, marks, cv::Mat::ones(3, 3, CV_8U));
  return marks;
}

// The blank, darkened by the network wherever that can be trusted.
cv::Mat write_on_blank(const cv::Mat& raw, const AlignedForm& form, const Signature& model) {
  cv::Mat trusted = form.mask == kEditable;
  if (model.learns_whole_page) trusted |= marks_in(raw, form.blank);
  cv::Mat page = form.blank.clone();
  cv::Mat(cv::min(raw, form.blank)).copyTo(page, trusted);
  return page;
}

}  // namespace

PageJob form_job(const AlignedForm& form, const FormMethod& method) {
  const Signature model = method.model;
  if (method.exact) {
    return {network_input(form.scan, form.blank, model), form.dpi,
            [=](const cv::Mat& raw) { return model.fuses ? fuse_as_published(raw, form) : raw; }};
  }
  const Flattened flattened = flatten(form.scan, form.blank, form.dpi);
  return {network_input(flattened.evenly_lit(), form.blank, model), form.dpi, [=](const cv::Mat& raw) {
            return with_lost_ink(model.fuses ? write_on_blank(raw, form, model) : raw, flattened, form.dpi);
          }};
}

}  // namespace inkmend
