#include "data/manuscripts/degradation.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/drawing/texture.h"
#include "data/geometry.h"
#include "data/grey_levels.h"
#include "data/pages/page_reader.h"

namespace inkmend {
namespace {

// A square kernel that sums to 1, from weight(x, y) at offsets from its centre.
template <class Weight>
cv::Mat make_kernel(double reach, Weight weight) {
  const int half = cvCeil(reach) + 1;
  cv::Mat_<float> kernel(2 * half + 1, 2 * half + 1);
  for (int y = -half; y <= half; ++y) {
    for (int x = -half; x <= half; ++x) kernel(y + half, x + half) = static_cast<float>(weight(x, y));
  }
  return kernel / cv::sum(kernel)[0];
}

double unit(double value) { return std::clamp(value, 0.0, 1.0); }

cv::Mat disc_kernel(double radius) {
  return make_kernel(radius, [&](double x, double y) { return unit(radius + 0.5 - std::hypot(x, y)); });
}

cv::Mat streak_kernel(double length, double degrees) {
  const cv::Matx22d to_streak = rotation_by(degrees).t();
  return make_kernel(length / 2, [&](double x, double y) {
    const cv::Point2d offset = to_streak * cv::Point2d(x, y);
    return unit(length / 2 + 0.5 - std::abs(offset.x)) * unit(1 - std::abs(offset.y));
  });
}

std::vector<cv::Mat> float_planes(const cv::Mat& pixels) {
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  for (cv::Mat& plane : planes) plane.convertTo(plane, CV_32F, 1.0 / 255);
  return planes;
}

// The same noise on every channel, so that a grey page stays grey.
cv::Mat noisy_pixels(std::vector<cv::Mat> planes, double deviation, cv::RNG& random) {
  const cv::Mat noise = white_noise(planes[0].size(), deviation, random);
  for (cv::Mat& plane : planes) cv::Mat(plane + noise).convertTo(plane, CV_8U, 255);
  cv::Mat pixels;
  cv::merge(planes, pixels);
  return pixels;
}

// The page with its strokes lifted off.
cv::Mat bare_paper(const cv::Mat& plane, double stroke) {
  const cv::Size window = square_of(std::ceil(2 * stroke));
  return averaged(morphed(averaged(plane, {3, 3}), cv::MORPH_CLOSE, window), window);
}

// The share of its darkness that ink keeps: whole passages pale, and within them one stroke more than the next.
cv::Mat ink_after_fading(cv::Size size, double stroke, double fading, cv::RNG& random) {
  cv::Mat exposure = smooth_noise(size, {90 * stroke, 45 * stroke}, random);
  exposure += 0.6 * smooth_noise(size, {5 * stroke, 5 * stroke}, random);
  return 1 - std::min(fading, 1.0) * ramp(exposure, -1.8, 1.8);
}

// 1 where flakes of ink have fallen off. They come in clusters.
cv::Mat flakes(cv::Size size, double stroke, double breakage, cv::RNG& random) {
  cv::Mat weakness = smooth_noise(size, {1.2 * stroke, 1.2 * stroke}, random);
  weakness += 0.4 * smooth_noise(size, {40 * stroke, 25 * stroke}, random);
  const double threshold = 4 - 3 * std::sqrt(breakage);
  return std::min(1.0, 2 * breakage) * ramp(weakness, threshold, threshold + 0.4);
}

// 1 where something has rubbed along the leaf.
cv::Mat scuffs(cv::Size size, double stroke, int count, cv::RNG& random) {
  cv::Mat marks = cv::Mat::zeros(size, CV_32F);
  for (int i = 0; i < count; ++i) {
    const float x = random.uniform(0.F, 1.F), y = random.uniform(0.F, 1.F);
    const double length = stroke * random.uniform(15, 70), breadth = stroke * random.uniform(0.8, 3.0);
    const cv::Point2f centre(x * static_cast<float>(size.width), y * static_cast<float>(size.height));
    const cv::RotatedRect mark(centre, cv::Size2d(length, breadth), random.uniform(-35.F, 35.F));
    cv::ellipse(marks, mark, cv::Scalar(random.uniform(0.5, 1.0)), cv::FILLED);
  }
  return averaged(marks, square_of(stroke / 2));
}

// From 0 to about 1: browning all over, damp stains with darker rims, and spots of foxing.
cv::Mat discolouring(cv::Size size, double stroke, cv::RNG& random) {
  cv::Mat damp = smooth_noise(size, {80 * stroke, 60 * stroke}, random);
  cv::Mat dirt = 0.4 * ramp(damp, -2.5, 2.5);
  damp += 0.1 * smooth_noise(size, {6 * stroke, 6 * stroke}, random);
  dirt += 0.45 * ramp(damp, 0.9, 1.0) - 0.25 * ramp(damp, 1.0, 1.3);
  dirt += 0.6 * ramp(smooth_noise(size, {3 * stroke, 3 * stroke}, random), 2.3, 3.3);
  return dirt;
}

}  // namespace

// A long stroke's area is its width times half of its outline.
double stroke_width_of(const cv::Mat& page) {
  cv::Mat ink;
  cv::threshold(convert_colour(page, Colour::kGrey), ink, 0, 255, cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
  cv::Mat outline;  // both sides of every edge
  cv::morphologyEx(ink, outline, cv::MORPH_GRADIENT, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  return std::clamp(4.0 * cv::countNonZero(ink) / std::max(1, cv::countNonZero(outline)), 1.5, 24.0);
}

Degraded blur_page(const cv::Mat& clean, double severity, cv::RNG& random) {
  enum Kind { kDefocus, kMotion, kBoth };
  const int kind = random.uniform(0, 3);
  const double stroke = stroke_width_of(clean), reach = severity * stroke * (kind == kBoth ? 0.8 : 1);
  const double radius = kind == kMotion ? 0 : reach * random.uniform(1.35, 1.75);
  const double length = kind == kDefocus ? 0 : reach * random.uniform(3.5, 4.7);
  const double angle = kind == kDefocus ? 0 : random.uniform(0.0, 180.0);
  const double noise = severity * random.uniform(0.004, 0.012);

  std::vector<cv::Mat> planes = float_planes(clean);
  for (cv::Mat& plane : planes) {
    if (radius > 0) cv::filter2D(plane, plane, -1, disc_kernel(radius));
    if (length > 0) cv::filter2D(plane, plane, -1, streak_kernel(length, angle));
  }
  return {noisy_pixels(planes, noise, random),
          {{"stroke_width", stroke},
           {"defocus_radius", radius},
           {"motion_length", length},
           {"motion_angle", angle},
           {"noise", noise}}};
}

Degraded age_page(const cv::Mat& clean, double severity, cv::RNG& random) {
  const cv::Size size = clean.size();
  const double stroke = stroke_width_of(clean);
  const double fading = severity * random.uniform(0.55, 0.65), breakage = severity * random.uniform(0.72, 0.87);
  const double ageing = std::min(0.7, severity * random.uniform(0.1, 0.18));
  const int scuff_count = cvRound(severity * random.uniform(1e-4, 3e-4) * size.area() / (stroke * stroke));
  const double blur = severity * stroke * random.uniform(0.35, 0.5), noise = severity * random.uniform(0.004, 0.01);

  cv::Mat kept = ink_after_fading(size, stroke, fading, random);
  kept = kept.mul(1 - 0.9 * flakes(size, stroke, breakage, random));
  kept = kept.mul(1 - 0.8 * scuffs(size, stroke, scuff_count, random));
  const cv::Mat dirt = discolouring(size, stroke, random);

  std::vector<cv::Mat> planes = float_planes(clean);
  constexpr double kBrowning[] = {0.75, 1.05, 1.4};  // how much red, green and blue are absorbed
  for (size_t c = 0; c < planes.size(); ++c) {
    cv::Mat& plane = planes[c];
    // Grain is no ink, and stays.
    const cv::Mat darkness = bare_paper(plane, stroke) - plane;
    plane += darkness.mul(ramp(darkness, 0.03, 0.08)).mul(1 - kept);
    plane = plane.mul(1 - ageing * (planes.size() == 1 ? 1 : kBrowning[c]) * dirt);
    if (blur > 0) cv::GaussianBlur(plane, plane, {}, blur);
  }
  return {noisy_pixels(planes, noise, random),
          {{"stroke_width", stroke},
           {"fading", fading},
           {"breakage", breakage},
           {"ageing", ageing},
           {"scuffs", scuff_count},
           {"blur_sigma", blur},
           {"noise", noise}}};
}

}  // namespace inkmend
