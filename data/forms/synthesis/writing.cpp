#include "data/forms/synthesis/writing.h"

#include <cairo.h>
#include <glib.h>

#include <numbers>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "data/drawing/canvas.h"
#include "data/drawing/texture.h"
#include "data/forms/synthesis/camera.h"
#include "data/forms/synthesis/dice.h"
#include "data/geometry.h"

namespace inkmend {
namespace {

// In ems, about the point `at`.
std::vector<Polyline> set_letters(const Writing& writing) {
  std::vector<Polyline> outlines;
  const auto add = [&](const std::string& text, cv::Point2d anchor, double share_before_anchor) {
    TextOutline outline = outline_text(text, writing.font);
    for (Polyline& loop : outline.loops) {
      for (cv::Point2d& point : loop) point += anchor - cv::Point2d(share_before_anchor * outline.advance, 0);
      outlines.push_back(std::move(loop));
    }
  };
  std::istringstream lines(writing.text);
  double baseline = 0;
  for (std::string line; std::getline(lines, line); baseline += kLinePitch) {
    if (writing.cell == 0) {
      add(line, {0, baseline}, static_cast<int>(writing.justification) / 2.0);
      continue;
    }
    int cell = 0;
    for (const char* letter = line.c_str(); *letter != 0; letter = g_utf8_next_char(letter)) {
      add(std::string(letter, g_utf8_next_char(letter) - letter),
          {(cell++ + 0.5) * writing.cell / writing.size, baseline}, 0.5);
    }
  }
  return outlines;
}

// Slow waves make the line wander and quick ones bend each letter, so that no two are alike.
void shake(std::vector<Polyline>& outlines, double tremor, uint32_t seed) {
  Dice dice(seed);
  for (const double frequency : {0.8, 2.5, 5.0, 8.0}) {
    const cv::Point2d wave{frequency * dice.between(0.7, 1.3), dice.within(frequency)};
    const cv::Point2d reach{dice.within(0.7 * tremor), dice.within(tremor)};
    const double phase = dice.within(std::numbers::pi), damping = std::min(1.0, 4 / frequency);
    for (Polyline& loop : outlines) {
      for (cv::Point2d& point : loop) point += damping * std::sin(wave.dot(point) + phase) * reach;
    }
  }
}

std::vector<Polyline> letters_of(const Writing& writing) {
  std::vector<Polyline> outlines = set_letters(writing);
  if (writing.tremor > 0) shake(outlines, writing.tremor, writing.seed);
  const cv::Matx22d placing = rotation_by(writing.angle) * cv::Matx22d(1, -writing.slant, 0, 1);
  for (Polyline& loop : outlines) {
    for (cv::Point2d& point : loop) point = writing.at + writing.size * (placing * point);
  }
  return outlines;
}

// A Catmull-Rom spline.
Polyline curve_through(const Polyline& points) {
  constexpr int kPiecesASpan = 8;
  const int last = static_cast<int>(points.size()) - 1;
  Polyline curve;
  for (int i = 0; i < last; ++i) {
    const cv::Point2d a = points[std::max(i - 1, 0)], b = points[i], c = points[i + 1];
    const cv::Point2d d = points[std::min(i + 2, last)];
    for (int piece = 0; piece < kPiecesASpan; ++piece) {
      const double t = static_cast<double>(piece) / kPiecesASpan;
      curve.push_back(b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))));
    }
  }
  if (last >= 0) curve.push_back(points.back());
  return curve;
}

struct Shape {
  explicit Shape(const Writing& writing) : letters(letters_of(writing)) {
    for (const Polyline& stroke : writing.strokes) strokes.push_back(curve_through(stroke));
    cv::Point2d least{HUGE_VAL, HUGE_VAL}, most = -least;
    const auto include = [&](const std::vector<Polyline>& lines, double reach) {
      for (const Polyline& line : lines) {
        for (const cv::Point2d& point : line) {
          least = {std::min(least.x, point.x - reach), std::min(least.y, point.y - reach)};
          most = {std::max(most.x, point.x + reach), std::max(most.y, point.y + reach)};
        }
      }
    };
    include(letters, writing.thickening / 2);
    include(strokes, writing.pen / 2);
    if (least.x <= most.x) bounds = {least, most};
  }

  std::vector<Polyline> letters, strokes;
  cv::Rect2d bounds;
};

void trace(cairo_t* pen, const std::vector<Polyline>& lines, bool closed) {
  for (const Polyline& line : lines) {
    cairo_new_sub_path(pen);
    for (const cv::Point2d& point : line) cairo_line_to(pen, point.x, point.y);
    if (closed) cairo_close_path(pen);
  }
}

cv::Mat coverage_of(const Shape& shape, const Writing& writing, const cv::Rect& window) {
  const Canvas canvas(window.size());
  cairo_t* pen = canvas.pen();
  cairo_translate(pen, -window.x, -window.y);
  cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
  trace(pen, shape.letters, true);
  cairo_fill_preserve(pen);
  // Adding leaves no pale seam where the outline meets the filling.
  cairo_set_operator(pen, CAIRO_OPERATOR_ADD);
  cairo_set_line_width(pen, writing.thickening);
  cairo_stroke(pen);
  trace(pen, shape.strokes, false);
  cairo_set_line_width(pen, writing.pen);
  cairo_stroke(pen);
  return canvas.coverage();
}

// Beside the paper under the same light. Blue ink has less red and green by as much as leaves its grey under white.
double grey_under(const cv::Vec3d& light, const Writing& writing) {
  const double under_white = grey_of({0, 0, 1}), share = grey_of({0, 0, light[2]}) / grey_of(light);
  return std::clamp(writing.grey + writing.blue * (share - under_white) / (1 - under_white), 0.0, 255.0);
}

}  // namespace

void Writing::move_by(cv::Point2d offset) {
  at = rounded(at + offset);
  for (Polyline& stroke : strokes) {
    for (cv::Point2d& point : stroke) point = rounded(point + offset);
  }
}

cv::Rect2d bounds_of(const Writing& writing) { return Shape(writing).bounds; }

void draw(const Writing& writing, cv::Mat& page, const cv::Vec3d& light) {
  const Shape shape(writing);
  const cv::Rect2d on_page = shape.bounds & cv::Rect2d(0, 0, page.cols, page.rows);
  if (on_page.empty()) return;
  const cv::Rect window(
      cv::Point(cvFloor(on_page.x), cvFloor(on_page.y)),
      cv::Point(std::min(page.cols, cvCeil(on_page.br().x)), std::min(page.rows, cvCeil(on_page.br().y))));
  const cv::Mat coverage = coverage_of(shape, writing, window);
  cv::Mat darkness;
  coverage.convertTo(darkness, CV_32F, (1 - grey_under(light, writing) / 255) / 255);
  cv::RNG random(writing.seed);
  const auto patches = [&](double feature) {
    return ramp(smooth_noise(window.size(), {feature, feature}, random), -1, 1.5);
  };
  if (writing.unevenness > 0) darkness = darkness.mul(1 - writing.unevenness * patches(14));
  if (writing.pressure > 0) {
    cv::Mat core;  // a light stroke keeps more of its middle than of its edges
    cv::boxFilter(coverage, core, CV_32F, {3, 3});
    darkness = darkness.mul(1 - writing.pressure * patches(9).mul(1 - core * (0.5 / 255)));
  }
  if (writing.grain > 0) darkness = darkness.mul(1 - writing.grain * patches(1.5));
  cv::Mat paper = page(window);
  cv::multiply(paper, 1 - darkness, paper, 1, CV_8U);
}

}  // namespace inkmend
