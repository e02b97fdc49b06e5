#include "experiments/report/plot.h"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/html.h"
#include "experiments/report/plot_marks.h"
#include "experiments/report/text.h"

namespace inkmend {
namespace {

constexpr double kWidth = 680, kFrameHeight = 260, kLineHeight = 19, kKeyWidth = 30;
constexpr size_t kLongestTick = 36, kLongestLine = 84;  // letters

double width_of(std::string_view text, size_t longest) {
  return kLetterWidth * static_cast<double>(std::min(text_width(text), longest));
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, width_of(tick.label, kLongestTick));
  return width;
}

Frame frame_of(const Plot& plot) {
  std::vector<double> xs, ys;
  std::vector<double>& measured = plot.y.scale == Scale::kCategories ? xs : ys;
  for (const Series& series : plot.series) {
    for (const PlotPoint& point : series.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
      measured.insert(measured.end(), {point.low, point.high});
    }
  }
  for (const Level& level : plot.levels) measured.push_back(level.value);
  Frame frame{plot, Ruler(plot.x, xs), Ruler(plot.y, ys)};
  frame.left = std::max(48.0, widest(frame.y.ticks()) + 16);
  frame.right = kWidth - 28;
  frame.top = (plot.title.empty() ? 0 : 24) + (plot.y.label.empty() ? 10 : 28);
  frame.bottom =
      frame.top + (frame.lies_down() ? 24 * static_cast<double>(plot.y.categories.size()) + 8 : kFrameHeight);
  return frame;
}

// Grid and labels. Names that are too long to stand side by side are slanted. `end` moves below them.
std::string draw_axes(const Frame& frame, double& end) {
  std::string lines, labels;
  for (const Tick& tick : frame.y.ticks()) {
    lines += fmt::format("M{:.1f} {:.1f}H{}", frame.left, frame.down(tick.value), frame.right);
    labels += svg_text(frame.left - 8, frame.down(tick.value) + 4, "end", shortened(tick.label, kLongestTick));
  }
  const std::vector<Tick> ticks = frame.x.ticks();
  const double room = (frame.right - frame.left) / static_cast<double>(std::max<size_t>(1, ticks.size()));
  const bool slanted = widest(ticks) + 4 > room;
  for (size_t i = 0; i < ticks.size(); i += static_cast<size_t>(std::ceil(16 / room))) {
    const double x = frame.across(ticks[i].value), y = frame.bottom + 17;
    lines += fmt::format("M{:.1f} {}V{}", x, frame.top, frame.bottom);
    labels += svg_text(x, y, slanted ? "end" : "middle", shortened(ticks[i].label, kLongestTick),
                       slanted ? fmt::format(R"svg( transform="rotate(-60 {:.1f} {})")svg", x, y - 4) : "");
  }
  end = frame.bottom + 38 + (slanted ? std::ceil(0.87 * widest(ticks)) : 0);
  labels += svg_text((frame.left + frame.right) / 2, end, "middle", shortened(frame.plot.x.label, kLongestLine));
  labels += svg_text(8, frame.top - 11, "start", shortened(frame.plot.y.label, kLongestLine));
  return fmt::format("<path d=\"{}\" stroke=\"#e3e7ed\"/>\n{}", lines, labels);
}

// The width of the earlier labels at about the height of this one.
double room_taken_at(const Frame& frame, const Level& level) {
  double width = 0;
  for (const Level* earlier = frame.plot.levels.data(); !frame.lies_down() && earlier != &level; ++earlier) {
    if (!frame.y.can_show(earlier->value) || std::abs(frame.down(earlier->value) - frame.down(level.value)) >= 12)
      continue;
    width += kLetterWidth * static_cast<double>(1 + text_width(shortened(earlier->label, kLongestTick)));
  }
  return width;
}

std::string draw_level(const Frame& frame, const Level& level) {
  if (!(frame.lies_down() ? frame.x : frame.y).can_show(level.value)) return "";
  const double x = frame.lies_down() ? frame.across(level.value) : frame.right;
  const double y = frame.lies_down() ? frame.bottom : frame.down(level.value);
  return fmt::format("<path d=\"M{:.1f} {:.1f}{}\" stroke=\"#6b7483\" stroke-dasharray=\"4 4\"/>\n", x, y,
                     frame.lies_down() ? fmt::format("V{}", frame.top) : fmt::format("H{:.1f}", frame.left)) +
         svg_text(x - 4 - room_taken_at(frame, level), y - 4, "end", shortened(level.label, kLongestTick),
                  R"( font-size="12")");
}

// Below the plot, in as many columns as the longest name allows. `end` moves below it.
std::string draw_legend(const Plot& plot, double& end) {
  double column = 0;
  for (const Series& series : plot.series) column = std::max(column, width_of(series.label, kLongestLine));
  column += kKeyWidth + 20;
  const int columns = std::max(1, static_cast<int>((kWidth - 24) / column));
  std::string svg;
  int place = 0;
  for (size_t i = 0; i < plot.series.size(); ++i) {
    if (plot.series[i].label.empty()) continue;
    if (place % columns == 0) end += place == 0 ? kLineHeight + 6 : kLineHeight;
    const double left = 24 + column * (place++ % columns);
    svg += draw_key(plot, i, left, end - 4);
    svg += svg_text(left + kKeyWidth, end, "start", shortened(plot.series[i].label, kLongestLine));
  }
  return svg;
}

}  // namespace

std::string to_svg(const Plot& plot) {
  const Frame frame = frame_of(plot);
  double end = 0;
  std::string svg = draw_axes(frame, end);
  if (!plot.title.empty())
    svg += svg_text(8, 17, "start", shortened(plot.title, kLongestLine), R"( font-weight="600")");
  for (const Level& level : plot.levels) svg += draw_level(frame, level);
  // An inner picture clips as a clip path would, and needs no id that is unique in the page.
  svg += fmt::format(
      "<svg x=\"{0:.1f}\" y=\"{1}\" width=\"{2:.1f}\" height=\"{3}\" viewBox=\"{0:.1f} {1} {2:.1f} {3}\">\n",
      frame.left - 5, frame.top - 5, frame.right - frame.left + 10, frame.bottom - frame.top + 10);
  for (size_t i = 0; i < plot.series.size(); ++i) svg += draw_series(frame, i);
  svg += "</svg>\n" + draw_point_labels(frame);
  svg += draw_legend(plot, end);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#3c4554\" role=\"img\" aria-label=\"{2}\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{3}</svg>\n",
      kWidth, end + 10, escape_html(plot.title.empty() ? plot.y.label : plot.title), svg);
}

}  // namespace inkmend
