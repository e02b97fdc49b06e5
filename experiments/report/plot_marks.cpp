#include "experiments/report/plot_marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "experiments/report/html.h"
#include "experiments/report/text.h"

namespace inkmend {
namespace {

// Okabe and Ito's, which the colour-blind tell apart too. With the shapes and dashes, 35 series all differ.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"};
constexpr std::array kShapes{"m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z", "m-3.2-3.2h6.4v6.4h-6.4z",
                             "m0-4.6 4.4 7.6h-8.8z", "m0-4.6 4.6 4.6-4.6 4.6-4.6-4.6z", "m0 4.6 4.4-7.6h-8.8z"};
constexpr std::array kDashes{"none", "7 3", "2 2", "9 3 2 3", "4 6"};

// Path data for each way of painting.
struct Paths {
  std::string area{}, line{}, whiskers{}, dots{};
};

size_t style_of(const Plot& plot, size_t index) { return plot.series[index].style.value_or(index); }

std::string at(char command, double x, double y) { return fmt::format("{}{:.1f} {:.1f}", command, x, y); }

std::string dot(size_t style, double x, double y) { return at('M', x, y) + kShapes[style % kShapes.size()]; }

std::string paint(const Paths& paths, size_t style) {
  const char* colour = kColours[style % kColours.size()];
  std::string svg;
  const auto add = [&](const std::string& data, const std::string& attributes) {
    if (!data.empty()) svg += fmt::format("<path d=\"{}\" {}/>\n", data, attributes);
  };
  add(paths.area, fmt::format(R"(fill="{}" fill-opacity="0.16")", colour));
  add(paths.line, fmt::format(R"(fill="none" stroke="{}" stroke-width="1.7" stroke-dasharray="{}")", colour,
                              kDashes[style / kColours.size() % kDashes.size()]));
  add(paths.whiskers, fmt::format(R"(fill="none" stroke="{}" stroke-width="1.3")", colour));
  add(paths.dots, fmt::format(R"(fill="{}" fill-opacity="0.9")", colour));
  return svg;
}

bool is_joined(Mark mark) { return mark != Mark::kDots; }
bool has_dots(Mark mark) { return mark == Mark::kDots || mark == Mark::kDottedLine; }

std::string whisker(const Frame& frame, const PlotPoint& point) {
  if (frame.lies_down()) {
    return at('M', frame.across(point.low), frame.down(point.y)) + "m0-3v6m0-3" +
           at('L', frame.across(point.high), frame.down(point.y)) + "m0-3v6";
  }
  return at('M', frame.across(point.x), frame.down(point.low)) + "m-3 0h6m-3 0" +
         at('L', frame.across(point.x), frame.down(point.high)) + "m-3 0h6";
}

std::string band(const Frame& frame, const PlotPoint& from, const PlotPoint& to) {
  const double left = frame.across(from.x), right = frame.across(to.x);
  return at('M', left, frame.down(from.low)) + at('L', right, frame.down(to.low)) +
         at('L', right, frame.down(to.high)) + at('L', left, frame.down(from.high)) + "z";
}

}  // namespace

double Frame::across(double value) const { return left + (right - left) * std::clamp(x.fraction(value), -9.0, 9.0); }

double Frame::down(double value) const {
  const double fraction = std::clamp(y.fraction(value), -9.0, 9.0);
  return top + (bottom - top) * (lies_down() ? fraction : 1 - fraction);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text, std::string_view more) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y, anchor, more,
                     escape_html(text));
}

std::string draw_series(const Frame& frame, size_t index) {
  const Series& series = frame.plot.series[index];
  const size_t style = style_of(frame.plot, index);
  const auto shown = [&](size_t i) { return i < series.points.size() && frame.can_show(series.points[i]); };
  const auto has_interval = [&](size_t i) {
    return shown(i) && std::isfinite(series.points[i].low) && std::isfinite(series.points[i].high);
  };
  Paths paths;
  for (size_t i = 0; i < series.points.size(); ++i) {
    if (!shown(i)) continue;
    const PlotPoint& point = series.points[i];
    const double x = frame.across(point.x), y = frame.down(point.y);
    const bool joined = is_joined(series.mark), follows = i > 0 && shown(i - 1);
    if (joined && follows && series.mark == Mark::kSteps) paths.line += fmt::format("H{:.1f}", x);
    if (joined) paths.line += at(follows ? 'L' : 'M', x, y);
    if (has_dots(series.mark) || (joined && !follows && !shown(i + 1))) paths.dots += dot(style, x, y);
    if (!has_interval(i)) continue;
    if (joined && i > 0 && has_interval(i - 1)) {
      paths.area += band(frame, series.points[i - 1], point);
    } else if (!joined || !has_interval(i + 1)) {
      paths.whiskers += whisker(frame, point);
    }
  }
  return paint(paths, style);
}

std::string draw_key(const Plot& plot, size_t index, double left, double y) {
  const Mark mark = plot.series[index].mark;
  Paths paths;
  if (is_joined(mark)) paths.line = at('M', left, y) + "h24";
  if (has_dots(mark)) paths.dots = dot(style_of(plot, index), left + 12, y);
  return paint(paths, style_of(plot, index));
}

std::string draw_point_labels(const Frame& frame) {
  struct Room {
    double left, right, y;
  };
  std::vector<Room> taken;
  std::vector<const PlotPoint*> labelled;
  for (const Series& series : frame.plot.series) {
    for (const PlotPoint& point : series.points) {
      if (point.label.empty() || !frame.can_show(point)) continue;
      labelled.push_back(&point);
      taken.push_back({frame.across(point.x) - 4, frame.across(point.x) + 4, frame.down(point.y)});
    }
  }
  const auto is_free = [&](const Room& room) {
    return room.left > frame.left && room.right < frame.right && room.y > frame.top && room.y < frame.bottom - 6 &&
           std::none_of(taken.begin(), taken.end(), [&](const Room& other) {
             return room.left < other.right && other.left < room.right && std::abs(room.y - other.y) < 12;
           });
  };
  std::string svg;
  for (const PlotPoint* point : labelled) {
    const std::string text = shortened(point->label, 32);
    const double x = frame.across(point->x), y = frame.down(point->y);
    const double width = 0.9 * kLetterWidth * static_cast<double>(text_width(text));
    for (int place = 0; place < 6; ++place) {
      const bool on_right = place % 2 == 0;
      const double left = on_right ? x + 8 : x - 8 - width;
      const Room room{left, left + width, y + (place < 2 ? 0 : place < 4 ? -10 : 10)};
      if (!is_free(room)) continue;
      taken.push_back(room);
      svg += svg_text(on_right ? room.left : room.right, room.y + 4, on_right ? "start" : "end", text,
                      R"( font-size="12")");
      break;
    }
  }
  return svg;
}

}  // namespace inkmend
