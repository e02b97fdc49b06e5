#pragma once
#include <span>
#include <string>
#include <vector>

namespace inkmend {

struct Curve {
  struct Point {
    double x, y;
  };
  std::string label;
  std::vector<Point> points{};
};

// An SVG of curves over x from 0, with a logarithmic y axis. Points whose y is not positive are left out.
std::string log_plot_svg(std::span<const Curve> curves, const std::string& x_label, const std::string& y_label);

}  // namespace inkmend
