// Draws a fillable PDF of one page, in Helvetica. Places are in points from the top left; greys run from 0 to 1.
#pragma once

#include <string>

#include "data/forms/placed_field.h"

namespace inkmend {

struct Lettering {
  double size;
  bool bold = false;
  double grey = 0;
};

class PdfDrawing {
 public:
  explicit PdfDrawing(cv::Size2d page) : page_(page) {}

  void fill(const cv::Rect2d& box, double grey);
  void outline(const cv::Rect2d& box, double width);
  void line(cv::Point2d from, cv::Point2d to, double width);
  void write(cv::Point2d baseline, const std::string& utf8, const Lettering& lettering);  // in Western European letters
  // Check boxes of one group become radio buttons, whose field has the group's name.
  void add_field(const PlacedField& field) { fields_.push_back(field); }

  const PlacedFields& fields() const { return fields_; }
  std::string pdf(const std::string& title) const;

 private:
  std::string path_of(const cv::Rect2d& box) const;

  cv::Size2d page_;
  std::string content_;
  PlacedFields fields_;
};

}  // namespace inkmend
