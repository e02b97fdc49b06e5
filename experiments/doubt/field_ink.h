// What was written in a field, cut from a form's page and freed of the form's print.
#pragma once
#include "data/forms/form.h"

namespace inkmend {

// 8-bit grey, of one size.
struct FilledPage {
  cv::Mat restored, scan, blank;
  double dpi = 0;
  cv::Mat unseen{};  // 255 where the scan does not reach; empty if it reaches everywhere
};

struct FieldInk {
  FieldInk(const FilledPage& page, const Field& field, double margin = 10);

  // `restored` or `scan` as OCR reads it best: white away from the strokes, trimmed, and with a comb's gaps closed.
  cv::Mat line_of(const cv::Mat& pixels) const;
  int count_dots() const;   // full stops and commas
  int count_cells() const;  // of a comb, that are written in

  double scale;            // of lengths, which are given in pixels at 200 dpi
  int cells;               // 0 unless it is a comb
  cv::Rect box;            // in the images below, which reach farther than the field by the margin
  cv::Mat restored, scan;  // on white paper
  cv::Mat ink;             // 255 on all of it
  cv::Mat strokes;         // and on those parts that lie mostly inside the box
};

}  // namespace inkmend
