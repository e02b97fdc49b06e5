// Whatever is added to a blank form, be it a typed value, a tick or a stamp. Lengths are in pixels.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "data/drawing/typesetting.h"
#include "data/forms/form.h"

namespace inkmend {

inline constexpr double kMillimetresAnInch = 25.4;

struct Writing {
  std::string name{};  // of the field, or the kind of mark

  std::string text{};  // lines are joined by \n
  std::string font{};  // a family and a style, as in "Liberation Sans Bold"
  double size = 0;     // of an em
  cv::Point2d at{};    // on the first baseline: its start, middle or end
  Justification justification = Justification::kLeft;
  double cell = 0;        // if not 0, each character is centred in a cell this wide
  double angle = 0;       // in degrees, clockwise about `at`
  double slant = 0;       // how far letters lean to the right, over their height
  double tremor = 0;      // how far an unsteady hand strays, in ems
  double thickening = 0;  // added to the width of the letters' strokes

  std::vector<Polyline> strokes{};  // a pen passes smoothly through the points of each
  double pen = 0;                   // its width

  int grey = 0;           // of the ink on white paper
  double unevenness = 0;  // the share of its darkness that the palest ink lacks
  double pressure = 0;    // 0 to 1: how much paler and thinner a stroke is where the hand presses least
  double grain = 0;       // 0 to 1: how much of it the paper's tooth leaves bare, as with pencil
  double blue = 0;        // the levels by which the ink's blue is above its grey
  uint32_t seed = 0;      // of tremor, unevenness, pressure and grain

  void move_by(cv::Point2d offset);
};

inline constexpr double kLinePitch = 1.25;  // ems

// Of all its ink.
cv::Rect2d bounds_of(const Writing& writing);

// Darkens an 8-bit grey page, as ink does under a light of this red, green and blue.
void draw(const Writing& writing, cv::Mat& page, const cv::Vec3d& light = {1, 1, 1});

}  // namespace inkmend
