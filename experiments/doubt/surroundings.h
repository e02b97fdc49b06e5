// The ink around a field, which tells that its box does not hold all that was meant for it.
#pragma once
#include <span>

#include "experiments/doubt/field_ink.h"

namespace inkmend {

// Ink is stray if it belongs to none of the page's fields.
class Surroundings {
 public:
  Surroundings(const FilledPage& page, const Field& field, std::span<const Field> fields);

  double stray_area() const;  // in pixels at 200 dpi
  bool is_encircled() const;
  bool continues(const FieldInk& writing) const;

 private:
  double area_of(const cv::Mat& mask, const cv::Rect& part) const;

  double scale_;
  cv::Rect box_;
  cv::Mat ink_, stray_;  // 255, outside the box
};

}  // namespace inkmend
