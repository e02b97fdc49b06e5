#include "experiments/report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "experiments/report/html.h"

namespace inkmend {
namespace {

constexpr double kWidth = 760, kHeight = 340, kLeft = 72, kRight = kWidth - 24, kTop = 30, kBottom = kHeight - 46;
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};  // told apart by the colour-blind too

struct Frame {
  double x_high = 1, y_low = HUGE_VAL, y_high = 0;

  double across(double x) const { return kLeft + (kRight - kLeft) * x / x_high; }
  double down(double y) const { return kBottom - (kBottom - kTop) * std::log(y / y_low) / std::log(y_high / y_low); }
};

Frame frame_around(std::span<const Curve> curves) {
  Frame frame;
  for (const Curve& curve : curves) {
    for (const auto [x, y] : curve.points) {
      if (y > 0) frame = {std::max(frame.x_high, x), std::min(frame.y_low, y), std::max(frame.y_high, y)};
    }
  }
  if (frame.y_high == 0) frame.y_low = frame.y_high = 1;
  return {frame.x_high, frame.y_low / 1.1, frame.y_high * 1.1};
}

// Multiples of 1, 2 or 5 times a power of ten.
std::vector<double> linear_ticks(double low, double high, double least_step) {
  const double rough = std::max((high - low) / 8, least_step), power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  std::vector<double> ticks;
  for (int64_t i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

std::vector<double> log_ticks(double low, double high) {
  if (high / low < 8) return linear_ticks(low, high, 0);
  std::vector<double> ticks;
  for (int exponent = static_cast<int>(std::floor(std::log10(low))); exponent <= std::log10(high); ++exponent) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, exponent);
      if (tick >= low && tick <= high && (digit == 1 || high / low < 1e4)) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view colour = "#5b6575") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n", x, y, anchor, colour,
                     escape_html(text));
}

std::string grid(const Frame& frame) {
  std::string lines, labels;
  for (const double x : linear_ticks(0, frame.x_high, 1)) {
    lines += fmt::format("M{:.1f} {}V{}", frame.across(x), kTop, kBottom);
    labels += label(frame.across(x), kBottom + 18, "middle", fmt::format("{:.0f}", x));
  }
  for (const double y : log_ticks(frame.y_low, frame.y_high)) {
    lines += fmt::format("M{} {:.1f}H{}", kLeft, frame.down(y), kRight);
    labels += label(kLeft - 8, frame.down(y) + 4, "end", fmt::format("{:.3g}", y));
  }
  return fmt::format("<path d=\"{}\" stroke=\"#e3e7ed\"/>\n{}", lines, labels);
}

std::string trace(const Curve& curve, const Frame& frame, std::string_view colour) {
  std::string points, dots;
  for (const auto [x, y] : curve.points) {
    if (y <= 0) continue;
    points += fmt::format("{:.1f},{:.1f} ", frame.across(x), frame.down(y));
    dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", frame.across(x), frame.down(y), colour);
  }
  return fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.6\"/>{}\n", points, colour,
                     curve.points.size() <= 60 ? dots : "");
}

}  // namespace

std::string log_plot_svg(std::span<const Curve> curves, const std::string& x_label, const std::string& y_label) {
  const Frame frame = frame_around(curves);
  std::string svg = fmt::format("<svg viewBox=\"0 0 {} {}\" font-size=\"13\" role=\"img\">\n", kWidth, kHeight);
  svg +=
      grid(frame) + label((kLeft + kRight) / 2, kHeight - 6, "middle", x_label) + label(kLeft - 8, 16, "end", y_label);
  for (size_t i = 0; i < curves.size(); ++i) {
    const char* colour = kColours[i % kColours.size()];
    svg += trace(curves[i], frame, colour);
    svg += label(kRight - 110 * static_cast<double>(curves.size() - 1 - i), 16, "end", "● " + curves[i].label, colour);
  }
  return svg + "</svg>\n";
}

}  // namespace inkmend
