#include "data/forms/master_mask.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/form.h"
#include "data/grey_levels.h"
#include "data/pages/pdf_document.h"

namespace inkmend {
namespace {

constexpr double kWidestStrokePoints = 5;  // anything wider is a ground: a tinted cell or a bar
constexpr int kLeastContrast = 16;
constexpr int kDarkestTint = 115;
constexpr double kLeastDarkShareOfBar = 0.45;

cv::Size square_in_points(double points, double dpi) {
  const int side = cvRound(points * dpi / kPointsPerInch) | 1;
  return {side, side};
}

// Light shapes that are no wider than a stroke, in mostly dark surroundings.
cv::Mat lettering_on(const cv::Mat& dark, double dpi) {
  const cv::Mat light = ~dark, wide = morphed(light, cv::MORPH_ERODE, square_in_points(kWidestStrokePoints, dpi));
  const cv::Mat darkness = averaged(dark, square_in_points(2 * kWidestStrokePoints, dpi));

  struct Shape {
    double surplus = 0;
    bool is_wide = false;
  };
  cv::Mat labels;
  std::vector<Shape> shapes(cv::connectedComponents(light, labels, 4));
  const int* label = labels.ptr<int>();
  for (size_t i = 0; i < dark.total(); ++i) {
    shapes[label[i]].surplus += darkness.data[i] - 255 * kLeastDarkShareOfBar;
    shapes[label[i]].is_wide |= wide.data[i] != 0;
  }
  cv::Mat lettering(dark.size(), CV_8U);
  std::transform(label, label + dark.total(), lettering.data,
                 [&](int i) { return shapes[i].surplus > 0 && !shapes[i].is_wide ? 255 : 0; });
  return lettering;
}

}  // namespace

PrintedPage find_print(const cv::Mat& grey, double dpi) {
  // Most of a page is paper, which lies below its brightest specks by the grain of the scan.
  const cv::Mat depth = morphed(grey, cv::MORPH_BLACKHAT, square_in_points(kWidestStrokePoints, dpi));
  const int grain = quantile_of(depth, 0.5);
  // Without grain, even a narrow white margin shows that the rest is tinted.
  const int paper = quantile_of(grey, grain == 0 ? 0.99 : 0.9) - grain;

  PrintedPage page;
  grey.convertTo(page.blank, CV_8U, paper > kDarkestTint ? 255.0 / paper : 1);
  const cv::Mat dark = page.blank < kDarkestTint;
  page.structure = grown((depth > kLeastContrast + 2 * grain) | dark | lettering_on(dark, dpi), 1);
  return page;
}

cv::Mat picture_of_mask(const FormPage& page) {
  cv::Mat picture;
  cv::cvtColor(page.blank, picture, cv::COLOR_GRAY2RGB);
  const cv::Mat red = picture * 0.6 + cv::Scalar(102, 20, 20), blue = picture * 0.6 + cv::Scalar(20, 60, 102);
  red.copyTo(picture, page.mask == kStructure);
  blue.copyTo(picture, page.mask == kEditable);
  for (const Field& field : page.fields) {
    cv::rectangle(picture, field.box, field.scored ? cv::Scalar(0, 150, 0) : cv::Scalar(0, 90, 255));
  }
  return picture;
}

}  // namespace inkmend
