#include "data/manuscripts/pecha.h"

#include <opencv2/imgproc.hpp>

#include "data/drawing/texture.h"
#include "data/drawing/typesetting.h"
#include "data/geometry.h"

namespace inkmend {
namespace {

constexpr double kLinePitch = 1.6;  // ems

// A rule all round, and a narrow panel at each end.
cv::Mat draw_frame(cv::Size size, const cv::Rect2d& frame, double em) {
  cv::Mat rules = cv::Mat::zeros(size, CV_8U);
  const int thickness = std::max(1, cvRound(em / 24));
  for (const double panel : {0.0, std::min(0.9 * em, frame.width / 40)}) {
    cv::rectangle(rules, widened(frame, panel, 0.0), cv::Scalar(255), thickness, cv::LINE_AA);
  }
  return rules;
}

// A carver's or a scribe's lines are never quite straight.
cv::Mat waver(const cv::Mat& image, double em, cv::RNG& random) {
  cv::Mat_<float> x = 0.012 * em * smooth_noise(image.size(), {em / 2, em / 2}, random);
  cv::Mat_<float> y = 0.03 * em * smooth_noise(image.size(), {4 * em, 2 * em}, random);
  for (int row = 0; row < image.rows; ++row) {
    for (int col = 0; col < image.cols; ++col) {
      x(row, col) += static_cast<float>(col);
      y(row, col) += static_cast<float>(row);
    }
  }
  cv::Mat moved;
  cv::remap(image, moved, x, y, cv::INTER_LINEAR);
  return moved;
}

// Clouds, fibres that lie along the leaf, and grain.
cv::Mat make_paper(cv::Size size, double level, double em, cv::RNG& random) {
  cv::Mat paper = level + 0.012 * smooth_noise(size, {5 * em, 4 * em}, random);
  paper += 0.005 * smooth_noise(size, {em / 2, em / 12}, random);
  paper += white_noise(size, 0.004, random);
  return paper;
}

}  // namespace

size_t bytes_to_fill(const PechaLayout& layout) {
  constexpr double kMostBytesAnEm = 14;  // Tibetan takes about 9
  return static_cast<size_t>(kMostBytesAnEm * layout.size.area() / (kLinePitch * layout.font_size * layout.font_size));
}

ManuscriptPage draw_pecha(const std::string& text, const std::string& font, const PechaLayout& layout, int channels,
                          cv::RNG& random) {
  const cv::Size size = layout.size;
  const double em = layout.font_size * random.uniform(0.95, 1.05);
  const double paper_level = random.uniform(0.78, 0.9), ink_level = random.uniform(0.08, 0.2);
  const float yellowing = random.uniform(0.1F, 0.25F);

  const cv::Rect2d frame = widened<double>(cv::Rect({}, size), -0.055 * size.width, -0.06 * size.height);
  const TypesetText lines = typeset(text, {font, em, kLinePitch * em, widened(frame, -0.5 * em, -0.15 * em)}, size);
  constexpr double kRuleStrength = 0.3;  // rules are pale, as red ones are in a grey scan
  cv::Mat ink;
  waver(lines.coverage + kRuleStrength * draw_frame(size, frame, em), em, random).convertTo(ink, CV_32F, 1.0 / 255);

  const cv::Mat paper = make_paper(size, paper_level, em, random);
  const cv::Mat pigment = ink_level + 0.025 * smooth_noise(size, {em, em}, random);
  const cv::Mat page = paper + ink.mul(pigment - paper);
  return {.pair = {.name = {},
                   .degraded = {},
                   .clean = to_pixels(page, channels, {1, 1 - yellowing / 4, 1 - yellowing}),
                   .dpi = layout.dpi,
                   .text = lines.text},
          .parameters = {{"font_size", em}, {"paper_level", paper_level}, {"ink_level", ink_level}}};
}

}  // namespace inkmend
