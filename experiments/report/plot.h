// Plots as SVG, each of which is a valid file and can also stand inside an HTML page. All text is plain text.
//   to_svg({.x = {"step"}, .y = {"loss", Scale::kLog}, .series = {{"training", {{1, 0.9}, {2, 0.4}}}}})
#pragma once
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace inkmend {

enum class Scale {
  kLinear,
  kCount,  // linear from 0, with whole numbers as ticks
  kLog,
  kCategories,  // evenly spaced: the coordinate i stands for categories[i]. On the y axis they read downwards.
};

struct PlotAxis {
  std::string label;
  Scale scale = Scale::kLinear;
  std::vector<std::string> categories{};
  std::optional<double> low{}, high{};  // by default, the axis holds all points
};

// A point that is not finite, or not positive on a logarithmic axis, leaves a gap.
struct PlotPoint {
  double x, y;
  double low = NAN, high = NAN;  // an interval of y, or of x where y has the categories
  std::string label{};           // written beside it where there is room
};

// Lines join their points in the order given, so one can be an ellipse. An interval is a band on a line, else a bar.
enum class Mark {
  kLine,
  kDottedLine,  // a line with a dot at each point
  kSteps,       // each y holds until the next x
  kDots,
};

struct Series {
  std::string label;  // in the legend, unless empty
  std::vector<PlotPoint> points{};
  Mark mark = Mark::kLine;
  std::optional<size_t> style{};  // picks its colour, dashes and dots; by default its place in the plot
};

// A grey line across the plot, at a value of y, or of x where y has the categories.
struct Level {
  std::string label;
  double value;
};

struct Plot {
  std::string title{};
  PlotAxis x, y;
  std::vector<Series> series{};
  std::vector<Level> levels{};
};

std::string to_svg(const Plot& plot);

}  // namespace inkmend
