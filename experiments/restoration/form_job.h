// From an aligned scan to a restored form: what the network is shown, and how its output and the blank are joined.
#pragma once
#include "experiments/restoration/pipeline.h"

namespace inkmend {

// 8-bit grey, of one size.
struct AlignedForm {
  cv::Mat scan, blank, mask;
  double dpi;
  cv::Mat unseen{};  // 255 where the scan does not reach; empty if it reaches everywhere
};

struct FormMethod {
  Signature model;
  // As published: the network sees the scan as it is, and if the model fuses, all ink outside the fields is erased.
  // Otherwise the light is evened out first, and ink that is on the scan but not on the blank is kept.
  bool exact = false;
};

PageJob form_job(const AlignedForm& form, const FormMethod& method);

}  // namespace inkmend
